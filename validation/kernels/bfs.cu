// The two widest levels of a breadth-first search, with a thread for each vertex.
// Family: graph
#include "graph.cuh"

/// Reads one array of levels and writes another, so that no thread's path depends on another's timing.
__global__ void expand(int n, int level, const int* offsets, const int* targets, const int* levels,
                       int* next) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= n || levels[vertex] != level) return;
  for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
    const int target = targets[edge];
    if (levels[target] < 0) next[target] = level + 1;
  }
}

int main() {
  const int n = 300'000;
  const Graph graph(n, 6);
  std::vector<int> levels(n, -1), queue{0}, widths(n);
  levels[0] = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int vertex = queue[head];
    ++widths[levels[vertex]];
    for (int edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge) {
      const int target = graph.targets[edge];
      if (levels[target] >= 0) continue;
      levels[target] = levels[vertex] + 1;
      queue.push_back(target);
    }
  }
  const auto up_to = [&](int last) {
    std::vector<int> known = levels;
    for (int& level : known) level = level <= last ? level : -1;
    return known;
  };

  DeviceArray<int> offsets(graph.offsets), targets(graph.targets);
  const int widest = std::max_element(widths.begin(), widths.end()) - widths.begin();
  for (int level : {widest - 1, widest}) {
    DeviceArray<int> known(up_to(level)), next(up_to(level));
    expand<<<divide_up(n, 256), 256>>>(n, level, offsets, targets, known, next);
    check("expand", next, up_to(level + 1));
  }
}
