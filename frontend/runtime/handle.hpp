#pragma once

#include <unordered_set>
#include <utility>

#include "frontend/runtime/cuda.hpp"

namespace warpsim::runtime {

/// The base of an object that the program knows by its address. A stale handle gives `kInvalid`, not a crash.
template <class Object, class Handle, cudaError_t kInvalid>
class HasHandle {
 public:
  Handle handle() { return reinterpret_cast<Handle>(this); }

  static Object* find(Handle handle) {
    auto* object = reinterpret_cast<HasHandle*>(handle);
    return live().contains(object) ? static_cast<Object*>(object) : nullptr;
  }

  static Object& from(Handle handle) {
    Object* object = find(handle);
    if (object == nullptr) throw CudaError{kInvalid};
    return *object;
  }

 private:
  friend Object;
  HasHandle() { live().insert(this); }
  HasHandle(const HasHandle&) = delete;
  HasHandle& operator=(const HasHandle&) = delete;
  ~HasHandle() { live().erase(this); }

  static std::unordered_set<HasHandle*>& live() {
    static auto& objects = *new std::unordered_set<HasHandle*>;  // outlives the program's own destructors
    return objects;
  }
};

/// Makes an object that lives until the program destroys it, and hands out its handle.
template <class Object, class Handle, class... Arguments>
void create(Handle* handle, Arguments&&... arguments) {
  require(handle != nullptr);
  *handle = (new Object(std::forward<Arguments>(arguments)...))->handle();
}

}  // namespace warpsim::runtime
