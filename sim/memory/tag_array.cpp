#include "sim/memory/tag_array.hpp"

#include <stdexcept>

#include "sim/memory/default_policy.hpp"

namespace warpsim::memory {

void TagArray::resize(std::uint64_t lines, unsigned ways) {
  info_.ways = ways;
  info_.sets = static_cast<std::uint32_t>(std::max<std::uint64_t>(1, lines / ways));
  by_set_ = Interleave(info_.sets);
  tags_.clear();
  lines_.clear();
  has_priorities_ = has_last_ = false;
}

void TagArray::allocate() {
  tags_.assign(info_.lines(), kNoTag);
  lines_.assign(info_.lines(), {});
  policy_ =
      unless_default(info_.level == CacheLevel::L1
                         ? ReplacementPolicies::make("l1.replacement", info_.config.l1.replacement, info_)
                         : ReplacementPolicies::make("l2.replacement", info_.config.l2.replacement, info_));
}

void TagArray::limit_last(unsigned ways) {
  last_ways_ = ways;
  for (std::uint32_t set = 0; has_last_ && set < lines_.size(); set += info_.ways) trim_last(set);
}

void TagArray::invalidate() {
  for (CacheLine& line : lines_) line.written_words = line.valid = 0;
  age_persisting_lines(0);
}

void TagArray::age_persisting_lines(unsigned life) {
  if (!std::exchange(has_last_, false)) return;
  for (CacheLine& line : lines_) {
    if (line.rank == Rank::Last && ++line.idle_turns >= life) line.rank = Rank::Normal;
    has_last_ |= line.rank == Rank::Last;
  }
}

CacheLine* TagArray::ask_for_victim(std::uint32_t set, const CacheAccess& access) {
  if (!policy_->allocates(access)) return nullptr;
  CacheLine* oldest = least_recent<true>(set);
  if (oldest == nullptr || oldest->rank != Rank::Normal) return oldest;
  VictimChoice choice{0, position(*oldest) - set, info_.ways, set, uses_, &tags_[set], &lines_[set]};
  for (unsigned way = 0; way < info_.ways; ++way) {
    if (choice.lines[way].pending == 0 && choice.lines[way].rank == Rank::Normal)
      choice.candidates |= bit(way);
  }
  const unsigned way = policy_->victim(access, choice);
  if (way >= info_.ways || (choice.candidates & bit(way)) == 0)
    throw std::logic_error("the replacement policy chose a way that is not a candidate");
  return &lines_[set + way];
}

void TagArray::ask_for_recency(CacheLine& line, const CacheAccess& access) {
  const bool is_new = line.rank == Rank::Empty;
  const Recency recency =
      is_new ? policy_->on_insert(access, position(line)) : policy_->on_hit(access, position(line));
  if (recency == Recency::Unchanged && !is_new) return;
  const auto is_used = [](const CacheLine& other) { return other.rank != Rank::Empty; };
  const CacheLine* oldest =
      recency == Recency::LeastRecent ? oldest_beyond(set_holding(line), 0, is_used) : nullptr;
  line.last_use = oldest == nullptr ? ++uses_ : oldest->last_use - 1;
}

void TagArray::apply(Priority priority, CacheLine& line) {
  has_priorities_ = true;
  line.idle_turns = 0;
  if (priority == Priority::Last) {
    has_last_ = true;
    if (std::exchange(line.rank, Rank::Last) != Rank::Last) trim_last(set_holding(line));
  } else if (line.rank != Rank::Last || priority == Priority::Reset) {
    line.rank = priority == Priority::First ? Rank::First : Rank::Normal;
  }
}

void TagArray::trim_last(std::uint32_t set) {
  const auto is_last = [](const CacheLine& line) { return line.rank == Rank::Last; };
  while (CacheLine* oldest = oldest_beyond(set, last_ways_, is_last)) oldest->rank = Rank::Normal;
}

}  // namespace warpsim::memory
