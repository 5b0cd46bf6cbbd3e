// The view `table`: a row for each context, thread and metric. It holds one thread at a time.
#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

// One thread's costs in some metrics, for the nodes that have any.
class ThreadCosts {
 public:
  ThreadCosts(const Run& run, const std::vector<Formula>& columns)
      : run_(run), place_of_(run.tree().size(), kAbsent) {
    for (const Formula& formula : columns) {
      for (const Metric* input : formula.inputs()) {
        if (std::ranges::count(metrics_, input) == 0) metrics_.push_back(input);
      }
    }
  }

  // Returns those nodes, in preorder.
  const std::vector<NodeId>& load(ProfileId profile) {
    const CallTree& tree = run_.tree();
    for (const NodeId node : std::exchange(nodes_, {})) place_of_[node] = kAbsent;
    costs_.clear();
    for (size_t i = 0; i < metrics_.size(); ++i) {
      for (const auto& [context, cost] : run_.values().own_costs(*metrics_[i], profile)) {
        const NodeId own = tree.shown_node(tree.node_of(context));
        for (NodeId node = own; node != kRoot && place_of_[node] == kAbsent;
             node = tree.shown_node(tree[node].parent)) {
          place_of_[node] = costs_.size();
          costs_.resize(costs_.size() + metrics_.size());
          nodes_.push_back(node);
        }
        if (own != kRoot) costs_[place_of_[own] + i].exclusive += cost;
      }
    }
    std::ranges::sort(nodes_);
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
      const NodeId parent = tree.shown_node(tree[*node].parent);
      for (size_t i = 0; i < metrics_.size(); ++i) {
        Cost& cost = costs_[place_of_[*node] + i];
        cost.inclusive += cost.exclusive;
        if (parent != kRoot) costs_[place_of_[parent] + i].inclusive += cost.inclusive;
      }
    }
    return nodes_;
  }

  struct Cost {
    double exclusive = 0;
    double inclusive = 0;
  };
  const Cost& at(NodeId node, const Metric& metric) const {
    return costs_[place_of_[node] + (std::ranges::find(metrics_, &metric) - metrics_.begin())];
  }

 private:
  static constexpr size_t kAbsent = SIZE_MAX;

  const Run& run_;
  std::vector<const Metric*> metrics_;
  std::vector<NodeId> nodes_;
  ByNode<size_t> place_of_;  // In `costs_`, of that in the first metric.
  std::vector<Cost> costs_;
};

enum Field {
  kContext,
  kParent,
  kName,
  kKind,
  kFile,
  kLine,
  kRank,
  kThread,
  kMetric,
  kExclusive,
  kInclusive,
  kFields
};

Table head() {
  return {"rows",
          "Costs by context, thread and metric",
          0,
          {{"context", "Context", Style::kCount},
           {"parent", "Parent", Style::kCount},
           {"name", "Name", Style::kName},
           {"kind"},
           {"file"},
           {"line"},
           {"rank", "Rank", Style::kCount},
           {"thread", "Thread", Style::kCount},
           {"metric", "Metric"},
           {"exclusive", "Exclusive", Style::kRatio},
           {"inclusive", "Inclusive", Style::kRatio}}};
}

// A rank's streams on GPUs count down from -1.
IdVector<ProfileId, int64_t> number_threads(const Job& job) {
  IdVector<ProfileId, int64_t> numbers;
  std::map<std::optional<uint32_t>, int64_t> last_stream;
  for (const Profile& profile : job.profiles) {
    const bool is_stream = profile.role == ProfileRole::kGpuStream;
    numbers.push_back(is_stream ? --last_stream[profile.rank] : int64_t{profile.thread_id.value_or(0)});
  }
  return numbers;
}

void produce_rows(const Run& run, const std::vector<Formula>& columns, size_t most,
                  const Stream::Take& take) {
  const CallTree& tree = run.tree();
  std::vector<std::vector<const Metric*>> inputs(columns.size());
  std::ranges::transform(columns, inputs.begin(), &Formula::inputs);
  ThreadCosts costs(run, columns);
  std::array<Cell, kFields> row;
  for (const Field field : {kName, kKind, kFile, kMetric}) row[field] = std::string();
  const auto set = [&](Field field, std::string_view text) { std::get<std::string>(row[field]) = text; };

  const IdVector<ProfileId, int64_t> threads = number_threads(run.job());
  for (const ProfileId profile : run.job().selected) {
    // pandas leaves a row without a rank out of its groups.
    row[kRank] = to_cell(run.job().profiles[profile].rank.value_or(0));
    row[kThread] = threads[profile];
    for (const NodeId node : costs.load(profile)) {
      const Construct& construct = tree.construct(node);
      const NodeId parent = tree.shown_node(tree[node].parent);
      row[kContext] = to_cell(index_of(node));
      row[kParent] = parent == kRoot ? Cell() : to_cell(index_of(parent));
      set(kName, construct.name);
      set(kKind, construct.kind_name());
      set(kFile, construct.place.file);
      row[kLine] = to_cell(construct.place.line);
      for (size_t i = 0; i < columns.size(); ++i) {
        if (std::ranges::none_of(inputs[i],
                                 [&](const Metric* in) { return costs.at(node, *in).inclusive > 0; }))
          continue;
        if (most-- == 0) return;
        set(kMetric, columns[i].name());
        row[kExclusive] =
            to_cell(columns[i].evaluate([&](const Metric& in) { return costs.at(node, in).exclusive; }));
        row[kInclusive] =
            to_cell(columns[i].evaluate([&](const Metric& in) { return costs.at(node, in).inclusive; }));
        take(row);
      }
    }
  }
}

}  // namespace

Document table_view(const Request& request) {
  const Run& run = request.run;
  std::vector<Formula> columns = request.columns;
  if (!request.names_metrics) {
    columns.clear();
    for (const Metric& metric : run.metrics()) {
      if (metric.has_cost && metric.terms.empty()) columns.emplace_back(metric);
    }
    std::ranges::copy(run.definitions(), std::back_inserter(columns));
  }
  Document document;
  if (request.is_brief) document.remark("These are the first rows. --format csv gives all.");
  document.stream = {head(), std::bind_front(produce_rows, std::cref(run), columns, request.rows)};
  return document;
}

}  // namespace plumbline::report
