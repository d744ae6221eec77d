// Objects of the program's whose lifetime graphs share.
#include <algorithm>
#include <memory>
#include <vector>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/graph.hpp"
#include "frontend/runtime/host_functions.hpp"

namespace warpsim::runtime {

struct UserObject : HasHandle<UserObject, cudaUserObject_t, cudaErrorInvalidValue>,
                    std::enable_shared_from_this<UserObject> {
  UserObject(void* pointer, cudaHostFn_t destructor) : object(pointer), destroy(destructor) {}
  UserObject(const UserObject&) = delete;
  UserObject& operator=(const UserObject&) = delete;
  // As a host function, it comes after the host nodes that may still be using the object.
  ~UserObject() {  // NOLINT(bugprone-exception-escape): a process that cannot start a thread must end
    start_host_function([pointer = object, function = destroy] { function(pointer); }, {});
  }

  void* object;
  cudaHostFn_t destroy;
  std::vector<std::shared_ptr<UserObject>> programs_references;
};

}  // namespace warpsim::runtime

using namespace warpsim::runtime;

namespace {

using References = std::vector<std::shared_ptr<UserObject>>;

void add_references(References& references, UserObject& object, unsigned count) {
  require(count != 0);
  references.insert(references.end(), count, object.shared_from_this());
}

void drop_references(References& references, UserObject& object, unsigned count) {
  const std::shared_ptr<UserObject> kept = object.shared_from_this();
  require(count != 0 && std::ranges::count(references, kept) >= count);
  while (count-- != 0) references.erase(std::ranges::find(references, kept));
}

}  // namespace

cudaError_t cudaUserObjectCreate(cudaUserObject_t* handle, void* pointer, cudaHostFn_t destructor,
                                 unsigned count, unsigned flags) {
  return api([&] {
    require(handle != nullptr && destructor != nullptr && count != 0 &&
            flags == cudaUserObjectNoDestructorSync);
    const auto object = std::make_shared<UserObject>(pointer, destructor);
    add_references(object->programs_references, *object, count);
    *handle = object->handle();
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t handle, unsigned count) {
  return api(
      [&] { add_references(UserObject::from(handle).programs_references, UserObject::from(handle), count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t handle, unsigned count) {
  return api([&] {
    drop_references(UserObject::from(handle).programs_references, UserObject::from(handle), count);
  });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count,
                                      unsigned flags) {
  return api([&] {
    add_references(Graph::from(graph).user_objects, UserObject::from(handle), count);
    if (flags == cudaGraphUserObjectMove) check(cudaUserObjectRelease(handle, count));
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t handle, unsigned count) {
  return api([&] { drop_references(Graph::from(graph).user_objects, UserObject::from(handle), count); });
}
