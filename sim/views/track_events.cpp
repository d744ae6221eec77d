#include "sim/views/track_events.hpp"

#include <protozero/pbf_writer.hpp>

namespace warpsim::views {
namespace {

using protozero::pbf_writer;

// Field numbers and enumerators of Perfetto's perfetto_trace.proto.
constexpr unsigned kPacket = 1;
namespace packet {
constexpr unsigned kTimestamp = 8, kSequence = 10, kTrackEvent = 11, kTrackDescriptor = 60;
}
namespace descriptor {
constexpr unsigned kUuid = 1, kName = 2, kParent = 5, kCounter = 8, kChildOrdering = 11, kRank = 12;
constexpr unsigned kExplicitOrder = 3;
}  // namespace descriptor
namespace track_event {
constexpr unsigned kAnnotation = 4, kType = 9, kTrack = 11, kName = 23, kDoubleValue = 44;
constexpr unsigned kBegin = 1, kEnd = 2, kCounter = 4;
}  // namespace track_event
namespace annotation {
constexpr unsigned kString = 6, kName = 10;
}

}  // namespace

TrackEvents::Track TrackEvents::track(Track parent, const std::string& name, unsigned rank, bool is_counter) {
  const auto [entry, is_new] = tracks_.try_emplace({parent, name}, tracks_.size() + 1);
  if (!is_new) return entry->second;
  pbf_writer trace(bytes_), packet(trace, kPacket);
  packet.add_uint32(packet::kSequence, 1);
  pbf_writer descriptor(packet, packet::kTrackDescriptor);
  descriptor.add_uint64(descriptor::kUuid, entry->second);
  descriptor.add_string(descriptor::kName, name);
  if (parent != kNoTrack) descriptor.add_uint64(descriptor::kParent, parent);
  if (is_counter) descriptor.add_message(descriptor::kCounter, std::string());
  descriptor.add_uint32(descriptor::kChildOrdering, descriptor::kExplicitOrder);
  descriptor.add_uint32(descriptor::kRank, rank);
  return entry->second;
}

template <class Fill>
void TrackEvents::event(Track track, std::uint64_t time, unsigned type, Fill fill) {
  pbf_writer trace(bytes_), packet(trace, kPacket);
  packet.add_uint64(packet::kTimestamp, time);
  packet.add_uint32(packet::kSequence, 1);
  pbf_writer event(packet, packet::kTrackEvent);
  event.add_uint32(track_event::kType, type);
  event.add_uint64(track_event::kTrack, track);
  fill(event);
}

void TrackEvents::begin(Track track, std::uint64_t time, std::string_view name, Details details) {
  event(track, time, track_event::kBegin, [&](pbf_writer& event) {
    event.add_string(track_event::kName, name.data(), name.size());
    for (const auto& [key, value] : details) {
      pbf_writer detail(event, track_event::kAnnotation);
      detail.add_string(annotation::kName, key.data(), key.size());
      detail.add_string(annotation::kString, value.data(), value.size());
    }
  });
}

void TrackEvents::end(Track track, std::uint64_t time) {
  event(track, time, track_event::kEnd, [](pbf_writer&) {});
}

void TrackEvents::count(Track track, std::uint64_t time, double value) {
  event(track, time, track_event::kCounter,
        [&](pbf_writer& event) { event.add_double(track_event::kDoubleValue, value); });
}

}  // namespace warpsim::views
