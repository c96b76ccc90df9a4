#include "fleet/stream.hpp"

#include "fleet/map_hosts.hpp"
#include "model/missing_key.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_waiting_bytes = 4 * limits::mebibyte;

struct SinkClosed {};

/// What the workers of one stream share.
struct HostStream {
  const Fleet& fleet;
  const KeyPath& key;
  const WriteOptions& options;
  const Sink& sink;
  Streamed result;
  bool has_hosts = false;
};

class StreamWorker final : public Worker {
 public:
  explicit StreamWorker(HostStream& stream) : stream_(stream), writer_(make_writer(stream.options)) {}

  void work(std::size_t index) override {
    try {
      const Host host = stream_.fleet.host(index);
      const Tree tree = stream_.fleet.render(host, stream_.key);
      if (const Node* value = find_path(*tree.root, stream_.key)) {
        add(host.name, *value);
      } else {
        unpublished_.missing.add(index, Failure({missing_key(stream_.fleet, host, *tree.root, stream_.key)}));
      }
    } catch (const Failure& failure) {
      unpublished_.failures.add(index, failure);
    }
  }

  [[nodiscard]] bool is_full() const override { return text().size() > most_waiting_bytes; }

  void publish() override {
    stream_.result.failures.take(unpublished_.failures);
    stream_.result.missing.take(unpublished_.missing);
    if (text().empty()) return;
    if (!std::exchange(stream_.has_hosts, true) && is_json()) json_.front() = '{';
    if (!stream_.sink(text())) throw SinkClosed{};
    writer_->clear();
    json_.clear();
  }

 private:
  void add(std::string_view name, const Node& value) {
    writer_->host(name, value);
    if (!is_json()) return;
    json_.append(",\n").append(writer_->text());
    writer_->clear();
  }

  [[nodiscard]] bool is_json() const { return stream_.options.format == Format::json; }
  [[nodiscard]] std::string_view text() const { return is_json() ? json_ : writer_->text(); }

  HostStream& stream_;
  std::unique_ptr<Writer> writer_;
  std::string json_;  ///< members, each after a comma
  Streamed unpublished_;
};

}  // namespace

WriteOptions write_options(const Fleet& fleet, Format format, bool annotate) {
  return {format, fleet.model().dialect(), annotate};
}

Diagnostic missing_key(const Fleet& fleet, const Host& host, const Node& root, const KeyPath& key) {
  return {
      format("no such key: `{}`", to_string(key)), {}, why_key_is_missing(fleet.model(), host, root, key)};
}

Streamed stream_hosts(const Fleet& fleet, const KeyPath& key, const WriteOptions& options,
                      const Schedule& schedule, const Sink& sink) {
  HostStream stream{fleet, key, options, sink};
  try {
    run_in_order(fleet.size(), schedule, [&] { return std::make_unique<StreamWorker>(stream); });
  } catch (const SinkClosed&) {
    if (schedule.progress) schedule.progress(fleet.size(), fleet.size());
    return std::move(stream.result);
  }
  if (!stream.has_hosts && options.format != Format::json_line) sink("{}\n");
  if (stream.has_hosts && options.format == Format::json) sink("\n}\n");
  return std::move(stream.result);
}

Tree gather_hosts(const Fleet& fleet, const KeyPath& key, const Schedule& schedule, Streamed& outcome) {
  using Rendered = std::pair<std::size_t, Tree>;
  const auto arena = std::make_shared<Arena>();
  std::vector<Entry> entries;
  outcome.failures = map_hosts<Rendered>(
      fleet.size(), schedule,
      [&](std::size_t index) { return Rendered(index, fleet.render(fleet.host(index), key)); },
      [&](const Rendered& rendered) {
        const auto& [index, tree] = rendered;
        const Node* value = find_path(*tree.root, key);
        if (value == nullptr)
          return outcome.missing.add(index,
                                     Failure({missing_key(fleet, fleet.host(index), *tree.root, key)}));
        entries.push_back({make_key(*arena, fleet.name(index)), value});
        arena->keep(tree.arena);
      });
  return {make_mapping(*arena, entries), arena};
}

}  // namespace lamina
