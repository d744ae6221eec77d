#include "sim/memory/dram_channel.hpp"

#include <bit>
#include <utility>

namespace warpsim::memory {

using engine::from_seconds;

DramChannel::DramChannel(const config::Config& config, const Topology& topology, unsigned number,
                         metrics::Totals& totals)
    : config_(config.dram),
      topology_(topology),
      sector_time_(from_seconds(kSectorBytes / (static_cast<double>(config_.channel_width) *
                                                config.clocks.dram * config_.efficiency))),
      activate_(from_seconds(config_.activate)),
      precharge_(from_seconds(config_.precharge)),
      row_timeout_(from_seconds(config_.row_timeout)),
      row_cycle_(from_seconds(config_.row_cycle)),
      activate_interval_(from_seconds(config_.activate_interval)),
      refresh_interval_(from_seconds(config_.refresh_interval)),
      refresh_(from_seconds(config_.refresh)),
      row_shift_(std::countr_zero(config_.row_size / kLineBytes)),
      by_bank_(config_.banks),
      banks_(config_.banks),
      refresh_phase_(scramble(number) % refresh_interval_),
      ledger_(totals) {}

Time DramChannel::run_until(Time end) {
  while (std::min(inbox().next_arrival(), next_decision_) < end) {
    if (inbox().next_arrival() > next_decision_) {
      next_decision_ = decide(next_decision_);
    } else if (const Message& message = inbox().take(); message.kind == MessageKind::Collect) {
      ledger_.hand_in(message.kernel, message.token);
    } else {
      accept(message);
    }
  }
  return next_decision_;
}

void DramChannel::accept(const Message& request) {
  const std::uint64_t row = topology_.dram_place(request.address).line >> row_shift_;
  const std::uint32_t bank = by_bank_(row).index;
  const Candidate candidate{request.at, row, bank, requests_.add(request)};
  Queue& queue = request.kind == MessageKind::Write ? writes_ : reads_;
  if (queue.visible.size() < config_.queue) {
    queue.visible.push_back(candidate);
  } else {
    queue.behind.push(candidate);
  }
  next_decision_ = std::min(next_decision_, std::max(request.at, bus_free_at_));
}

// Starts a transfer if one can start now, and returns when to look again.
Time DramChannel::decide(Time now) {
  if (reads_.size() + writes_.size() == 0) return kNever;
  choose_direction();
  if (bus_free_at_ > now) return bus_free_at_;

  Queue& queue = writing_ ? writes_ : reads_;
  Time earliest = kNever;
  for (std::size_t position = 0; position < queue.visible.size(); ++position) {
    Time ready = ready_time(queue.visible[position]);
    if (ready <= now) ready = after_refresh(queue.visible[position].bank, now);
    if (ready <= now) {
      transfer(queue, position, now);
      return bus_free_at_;
    }
    earliest = std::min(earliest, ready);
  }
  return earliest;
}

void DramChannel::choose_direction() {
  const std::size_t own = (writing_ ? writes_ : reads_).size();
  const std::size_t other = (writing_ ? reads_ : writes_).size();
  const bool other_is_due = batch_left_ == 0 && other >= (writing_ ? 1 : config_.write_batch);
  if (own > 0 && !other_is_due) return;
  writing_ = !writing_;
  batch_left_ = config_.write_batch;
  bus_free_at_ += from_seconds(writing_ ? config_.read_to_write : config_.write_to_read);
}

Time DramChannel::after_refresh(std::uint32_t bank, Time now) const {
  const Time offset = bank % config_.refresh_groups * refresh_interval_ / config_.refresh_groups;
  const Time phase = (now + refresh_phase_ + offset) % refresh_interval_;
  return now + refresh_ - std::min(phase, refresh_);
}

bool DramChannel::hits(const Candidate& candidate) const {
  const Bank& bank = banks_[candidate.bank];
  return bank.open_row == candidate.row && candidate.earliest <= bank.closes_at;
}

// The controller opens rows while the bus is busy, so an activation may lie in the past.
Time DramChannel::activation_time(const Candidate& candidate) const {
  const Bank& bank = banks_[candidate.bank];
  const Time precharged = std::min(candidate.earliest, bank.closes_at) + precharge_;
  return std::max({candidate.earliest, precharged, bank.reopenable_at, next_activation_});
}

Time DramChannel::ready_time(const Candidate& candidate) const {
  return hits(candidate) ? candidate.earliest : activation_time(candidate) + activate_;
}

void DramChannel::transfer(Queue& queue, std::size_t position, Time now) {
  const Candidate candidate = queue.visible[position];
  queue.visible.erase(queue.visible.begin() + static_cast<std::ptrdiff_t>(position));
  if (!queue.behind.empty()) queue.visible.push_back(queue.behind.pop());
  batch_left_ -= std::min<std::size_t>(batch_left_, 1);

  Bank& bank = banks_[candidate.bank];
  if (!hits(candidate)) {
    const Time activation = std::max(activation_time(candidate), now - std::min(now, row_cycle_));
    next_activation_ = activation + activate_interval_;
    bank.open_row = candidate.row;
    bank.reopenable_at = activation + row_cycle_;
  }
  Message reply = requests_[candidate.request];
  requests_.release(candidate.request);
  const unsigned sectors = sector_count(reply.sectors);
  bus_free_at_ = now + sectors * sector_time_;
  bank.closes_at = bus_free_at_ + row_timeout_;
  bank.reopenable_at = std::max(bank.reopenable_at, bus_free_at_ + precharge_);
  ledger_[reply.kernel][writing_ ? metrics::Counter::DramWriteSectors : metrics::Counter::DramReadSectors] +=
      sectors;

  reply.at = bus_free_at_ + topology_.slice_to_channel;
  reply.kind = writing_ ? MessageKind::Acknowledge : MessageKind::Reply;
  send(std::exchange(reply.reply_to, id()), reply);
}

}  // namespace warpsim::memory
