#include "sim/memory/gpc_port.hpp"

#include "sim/support/prefetch.hpp"

namespace warpsim::memory {

using metrics::Counter;

GpcPort::GpcPort(const config::Config& config, const Topology& topology, unsigned number,
                 metrics::Totals& totals)
    : topology_(topology),
      partition_(topology.partition_of_gpc(number)),
      merged_reads_(config.gpc.merged_reads),
      request_flit_time_(engine::transfer_time(kSectorBytes, config.gpc.request_width, topology.l2_period)),
      reply_flit_time_(engine::transfer_time(kSectorBytes, config.gpc.reply_width, topology.l2_period)),
      ledger_(totals) {
  latest_reads_.fill(kNoRead);
}

Time GpcPort::run_until(Time end) {
  for (const Message& message : inbox().untaken()) {
    const std::uint32_t read = message.may_merge ? message.value : latest_read(message.address);
    if (read != kNoRead) prefetch(&open_reads_[read]);
  }
  while (inbox().next_arrival() < end) {
    const Message& message = inbox().take();
    switch (message.kind) {
      case MessageKind::Reply:
      case MessageKind::Acknowledge:
      case MessageKind::WatchEnded: forward_reply(message); break;
      case MessageKind::Collect: ledger_.hand_in(message.kernel, message.token); break;
      default: forward_request(message);
    }
  }
  return kNever;
}

void GpcPort::forward_request(Message request) {
  const bool is_sync = request.kind == MessageKind::Signal || request.kind == MessageKind::Watch;
  if (request.kind == MessageKind::Read && merged_reads_ > 1 && merge(request)) return;
  const Time duration = is_sync ? 0 : request_flits(request) * request_flit_time_;
  ledger_[request.kernel][Counter::GpcRequestTime] += duration;
  request.at = requests_.reserve(request.at, duration) + topology_.gpc_to_slice;
  request.reply_to = id();
  const std::uint64_t line = is_sync ? request.address / kLineBytes : request.address;
  send(topology_.slice(partition_, topology_.cache_place(line).slice), request);
}

bool GpcPort::merge(Message& read) {
  std::uint32_t& latest = latest_read(read.address);
  if (latest != kNoRead) {
    OpenRead& open = open_reads_[latest];
    if (open.address == read.address && open.sectors == read.sectors && open.count + 1U < merged_reads_) {
      open.sms[open.count] = read.sm;
      open.tokens[open.count++] = read.token;
      return true;
    }
  }
  latest = read.value = open_reads_.acquire();
  OpenRead& open = open_reads_[latest];
  open.address = read.address;
  open.sectors = read.sectors;
  open.count = 0;
  read.may_merge = true;
  return false;
}

void GpcPort::forward_reply(Message reply) {
  const Time duration = reply.kind == MessageKind::Reply ? sector_count(reply.sectors) * reply_flit_time_ : 0;
  ledger_[reply.kernel][Counter::GpcReplyTime] += duration;
  reply.at = replies_.reserve(reply.at, duration) + topology_.sm_to_gpc;
  send(reply.sm, reply);
  if (!reply.may_merge) return;
  OpenRead& open = open_reads_[reply.value];
  open_reads_.release(reply.value);
  open.sectors = 0;
  for (unsigned i = 0; i < open.count; ++i) {
    reply.token = open.tokens[i];
    send(open.sms[i], reply);
  }
}

}  // namespace warpsim::memory
