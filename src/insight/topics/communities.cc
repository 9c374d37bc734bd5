#include "insight/topics/communities.h"

#include <deque>
#include <numeric>
#include <span>
#include <utility>

#include "base/clock.h"

namespace ibid {
namespace {

using Numbers = std::vector<std::uint32_t>;
constexpr std::uint32_t kUnnumbered = UINT32_MAX;

Numbers each_alone(std::size_t nodes) {
  Numbers numbers(nodes);
  for (std::uint32_t node = 0; node < nodes; ++node) numbers[node] = node;
  return numbers;
}

class Network {
 public:
  struct Arc {
    std::uint32_t to;
    float weight;
  };

  // Of the groups that `group` puts the ties' ends in.
  Network(std::size_t groups, const std::vector<Tie>& ties, const Numbers& group)
      : first_(groups + 1), degrees_(groups) {
    for (const Tie& tie : ties) {
      for (const std::uint32_t end : {group[tie.one], group[tie.other]}) {
        degrees_[end] += tie.weight;
        total_ += tie.weight;
        if (group[tie.one] != group[tie.other]) ++first_[end];
      }
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    arcs_.resize(first_.back());
    for (const Tie& tie : ties) {
      const auto [one, other] = std::pair(group[tie.one], group[tie.other]);
      if (one == other) continue;
      arcs_[--first_[one]] = {other, tie.weight};
      arcs_[--first_[other]] = {one, tie.weight};
    }
  }

  std::span<const Arc> arcs(std::uint32_t node) const {
    return std::span(arcs_).subspan(first_[node], first_[node + 1] - first_[node]);
  }

  // Moves nodes to a neighbour's community for as long as modularity gains by it.
  void improve(Numbers& community, double resolution, const Monitor& monitor) const {
    std::vector<double> sizes(community.size());
    for (std::size_t node = 0; node < community.size(); ++node) {
      sizes[community[node]] += degrees_[node];
    }
    std::deque<std::uint32_t> queue(std::from_range, each_alone(community.size()));
    std::vector<bool> queued(community.size(), true);
    std::vector<double> pulls(community.size());
    for (std::size_t step = 1; !queue.empty(); ++step, queue.pop_front()) {
      const std::uint32_t node = queue.front();
      queued[node] = false;
      for (const Arc& arc : arcs(node)) pulls[community[arc.to]] += arc.weight;
      const std::uint32_t own = community[node];
      sizes[own] -= degrees_[node];
      const auto gain = [&](std::uint32_t one) {
        return pulls[one] - (resolution * sizes[one] * degrees_[node] / total_);
      };
      std::uint32_t best = own;
      for (const Arc& arc : arcs(node)) {
        if (gain(community[arc.to]) > gain(best) + 1e-9) best = community[arc.to];
      }
      sizes[best] += degrees_[node];
      community[node] = best;
      for (const Arc& arc : arcs(node)) {
        pulls[community[arc.to]] = 0;
        if (best == own || community[arc.to] == best || queued[arc.to]) continue;
        queued[arc.to] = true;
        queue.push_back(arc.to);
      }
      if (step % 4096 != 0) continue;
      check_stop(monitor.stop);
      monitor.report({});
    }
  }

  // Numbers the connected pieces of the communities from 0, and returns how many there are.
  std::uint32_t number_pieces(Numbers& community) const {
    Numbers piece(community.size(), kUnnumbered);
    std::uint32_t count = 0;
    for (std::uint32_t start = 0; start < piece.size(); ++start) {
      if (piece[start] != kUnnumbered) continue;
      piece[start] = count++;
      for (Numbers open{start}; !open.empty();) {
        const std::uint32_t node = open.back();
        open.pop_back();
        for (const Arc& arc : arcs(node)) {
          if (piece[arc.to] != kUnnumbered || community[arc.to] != community[node]) continue;
          piece[arc.to] = piece[node];
          open.push_back(arc.to);
        }
      }
    }
    community = std::move(piece);
    return count;
  }

 private:
  std::vector<std::size_t> first_;
  std::vector<Arc> arcs_;
  std::vector<double> degrees_;
  double total_ = 0;
};

}  // namespace

std::vector<std::uint32_t> communities_of(std::size_t nodes, const std::vector<Tie>& ties,
                                          double resolution, const Monitor& monitor) {
  Numbers community = each_alone(nodes);
  for (std::size_t groups = nodes;;) {
    const Network network(groups, ties, community);
    Numbers merged = each_alone(groups);
    network.improve(merged, resolution, monitor);
    const std::size_t left = network.number_pieces(merged);
    if (left == groups) break;
    for (std::uint32_t& number : community) number = merged[number];
    groups = left;
  }
  // Merging whole groups leaves single nodes on the wrong side.
  const Network network(nodes, ties, each_alone(nodes));
  network.improve(community, resolution, monitor);
  network.number_pieces(community);
  return community;
}

}  // namespace ibid
