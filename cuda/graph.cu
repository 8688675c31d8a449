// A program as one graph. A conditional node costs as much as several launches, so the bodies that a loop is expected
// to run are laid out in a row, as kernels that do nothing once it has ended. A WHILE node takes any more.
#include "cuda/kernels/launch.cuh"

#if CUDART_VERSION < 13000  // where the plain names lack the parameter for edge data
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#endif

namespace plumebench::cuda {
namespace {

using Graph = Handle<cudaGraph_t, cudaGraphDestroy>;
using Executable = Handle<cudaGraphExec_t, cudaGraphExecDestroy>;
using Condition = cudaGraphConditionalHandle;

struct Decision {
  StopRule rule;
  LoopState* state;
  const float* residual_squares;
  const float* reference_squares;
  const float* solution_squares;  // may be null
  Condition repeats;
  bool first;
  bool swaps_back_if_last;
};

__global__ void decide(const __grid_constant__ Decision d, Turn turn) {
  if (!turn.await()) return;
  Progress& progress = d.state->progress;
  const bool goes_on =
      keep_going(d.rule, progress, d.first,
                 {*d.residual_squares, *d.reference_squares, d.solution_squares != nullptr ? *d.solution_squares : 0});
  d.state->running = goes_on;
  d.state->swaps_back = d.swaps_back_if_last;
  cudaGraphSetConditional(d.repeats, goes_on);
}

/// Appends nodes to a graph, each after the last.
class Chain {
 public:
  Chain(Device& device, Backend& backend, cudaGraph_t graph) : device_(device), backend_(backend), graph_(graph) {}

  void add(const Pass& pass, const bool* condition = nullptr) { enqueue(backend_.prepare(pass), condition); }

  void add(const Loop& loop) {
    LoopState* state = device_.memory.loop(loop.residual_squares);
    Decision decision{.rule = loop.rule,
                      .state = state,
                      .residual_squares = device_.memory.data<float>(loop.residual_squares),
                      .reference_squares = device_.memory.data<float>(loop.reference_squares),
                      .solution_squares = device_.memory.data<float>(loop.solution_squares)};
    check(cudaGraphConditionalHandleCreate(&decision.repeats, graph_), "making a graph's condition");
    add_check(loop, decision, 0, nullptr);
    for (int done = 0; done < loop.expected_bodies; ++done) add_body(loop, decision, done, &state->running);

    Chain rest = repeat_while(decision.repeats);
    rest.add_body(loop, decision, loop.expected_bodies, nullptr);
    if (!loop.mirrored_body.empty()) rest.add_body(loop, decision, loop.expected_bodies + 1, &state->running);
    rest.flush();
    for (const Pass& pass : loop.swap_back) add(pass, &state->swaps_back);
  }

  void flush() {
    if (waiting_.empty()) return;
    const cudaStream_t stream = device_.stream.get();
    check(cudaStreamBeginCaptureToGraph(stream, graph_, last_.data(), nullptr, last_.size(),
                                        cudaStreamCaptureModeThreadLocal),
          "starting a graph");

    device_.overlaps_launches = device_attribute(cudaDevAttrComputeCapabilityMajor) >= 9;
    device_.follows_kernel = false;
    for (const Launch& launch : std::exchange(waiting_, {})) launch();
    device_.overlaps_launches = false;

    cudaStreamCaptureStatus status;
    const cudaGraphNode_t* nodes = nullptr;
    const cudaGraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    check(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &edges, &count), "building a graph");
    last_.assign(nodes, nodes + count);
    check(cudaStreamEndCapture(stream, &graph_), "building a graph");
  }

 private:
  /// Preparing may allocate, which capturing forbids, so launches wait until `flush`.
  void enqueue(Launch launch, const bool* condition) {
    waiting_.emplace_back([&device = device_, launch = std::move(launch), condition] {
      device.condition = condition;
      launch();
      device.condition = nullptr;
    });
  }

  void add_check(const Loop& loop, Decision decision, int done, const bool* condition) {
    decision.first = done == 0;
    decision.swaps_back_if_last = loop.swaps_back_after(done);
    enqueue(launch_of(device_, decide, {.blocks = 1, .threads = 1}, decision), condition);
  }

  void add_body(const Loop& loop, const Decision& decision, int done, const bool* condition) {
    for (const Pass& pass : loop.body_after(done)) add(pass, condition);
    add_check(loop, decision, done + 1, condition);
  }

  /// Appends a WHILE node, and gives its body.
  Chain repeat_while(Condition condition) {
    flush();
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    parameters.conditional.handle = condition;
    parameters.conditional.type = cudaGraphCondTypeWhile;
    parameters.conditional.size = 1;
    cudaGraphNode_t node = nullptr;
    check(cudaGraphAddNode(&node, graph_, last_.data(), nullptr, last_.size(), &parameters),
          "adding a loop to a graph");
    last_ = {node};
    return {device_, backend_, parameters.conditional.phGraph_out[0]};
  }

  Device& device_;
  Backend& backend_;
  cudaGraph_t graph_;
  std::vector<cudaGraphNode_t> last_;
  std::vector<Launch> waiting_;
};

}  // namespace

Launch prepare_graph(Device& device, Backend& backend, const Program& program) {
  const auto graph = create<Graph>("making a graph", cudaGraphCreate, 0);
  Chain chain(device, backend, graph.get());
  for (const auto& entry : program) std::visit([&](const auto& part) { chain.add(part); }, entry);
  chain.flush();
  const std::shared_ptr executable =
      create<Executable>("instantiating a graph", cudaGraphInstantiateWithFlags, graph.get(), 0);
  return [&device, executable] { check(cudaGraphLaunch(executable.get(), device.stream.get()), "launching a graph"); };
}

void require_runnable_kernels() {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, decide), "loading kernels (is CMAKE_CUDA_ARCHITECTURES this card's?)");
}

}  // namespace plumebench::cuda
