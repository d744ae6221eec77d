#include "sim/config/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

#include "sim/config/parameters.hpp"
#include "sim/config/presets.hpp"
#include "sim/config/yaml.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/format_version.hpp"
#include "sim/support/text.hpp"

namespace warpsim::config {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxExtends = 16;

/// A preset or a file, while it is being read.
struct Source {
  std::string name;
  fs::path folder;
  std::set<std::string> keys_seen;

  std::string place(const YAML::Mark& mark) const { return fmt::format("{}:{}", name, mark.line + 1); }
};

/// The preset of an architecture, or else the nearest in number. Of several, it is the one that the others
/// extend.
std::string preset_for(Count architecture);

class Loader {
 public:
  explicit Loader(Config& config) : config_(config), parameters_(parameters(config)) {
    for (const Parameter& parameter : parameters_) keys_.push_back(parameter.key);
  }

  void read(const std::string& gpu, const fs::path& folder, const std::string& asked_at) {
    const auto all = presets();
    const auto preset = std::ranges::find(all, to_lower(gpu), &Preset::name);
    const fs::path path = folder / gpu;
    std::error_code ignored;
    if (preset == all.end() && !fs::exists(path, ignored)) {
      throw InputError("{}'{}' is neither a file nor a preset ({}){}", asked_at, gpu,
                       fmt::join(preset_names(), ", "), suggestion(to_lower(gpu), preset_names()));
    }
    if (++depth_ > kMaxExtends)
      throw InputError("{}'extends' loops, or goes over {} deep", asked_at, kMaxExtends);
    Source source{preset == all.end() ? path.string() : std::string(preset->name), path.parent_path()};
    const std::string yaml = preset == all.end() ? read_file(path, kMaxYamlBytes) : std::string(preset->yaml);
    read_document(parse_mapping(yaml, source.name, "extends: h100"), source);
    config_.name = preset == all.end() ? path.stem().string() : source.name;
  }

  void set(const std::string& key, std::string_view value, const std::string& place,
           const std::string& origin) {
    try {
      const Parameter& parameter = find(parameters_, key);
      if (parameter.number() && parse_factor(value) && !config_.origins.contains(key))
        throw InputError("{} has no earlier value to multiply", key);
      parameter.set(value);
    } catch (const InputError& error) {
      throw InputError("{}: {}", place, error.what());
    }
    config_.origins[key] = origin;
  }

  /// A file that an earlier version wrote lacks the keys that came later.
  void fill_missing_keys(const std::string& file) {
    std::vector<std::string> missing = keys_;
    std::erase_if(missing, [&](const std::string& key) { return config_.origins.contains(key); });
    if (missing.empty()) return;
    if (!config_.origins.contains("architecture"))
      throw InputError("{}: architecture is not set; start the file with a line such as 'extends: h100'",
                       file);
    Config preset = load(preset_for(config_.architecture));
    const std::vector<Parameter> values = parameters(preset);
    for (const std::string& key : missing) set(key, find(values, key).text(), file, preset.origins[key]);
    constexpr std::size_t kShown = 3;
    const std::size_t count = missing.size();
    missing.resize(std::min(count, kShown));
    config_.notes.push_back(
        fmt::format("{} does not set {}{}, so the preset {} fills in.", file, fmt::join(missing, ", "),
                    count > kShown ? fmt::format(" and {} more keys", count - kShown) : "", preset.name));
  }

  /// How many files and presets it has read.
  std::size_t depth() const { return depth_; }

 private:
  bool is_group(const std::string& group) const {
    return std::ranges::any_of(keys_, [&](const std::string& key) { return key.starts_with(group + "."); });
  }

  void read_document(const YAML::Node& document, Source& source) {
    for (const auto& entry : document) {
      const std::string key = to_lower(entry.first.Scalar());
      const std::string place = source.place(entry.first.Mark());
      if (key == "extends") read(entry.second.Scalar(), source.folder, place + ": ");
      if (key == "format_version")
        require_format_version("config", entry.second.Scalar(), kFormatVersion, place);
    }
    read_group(document, "", source);
  }

  void read_group(const YAML::Node& group, const std::string& prefix, Source& source) {
    for (const auto& entry : group) {
      const std::string key = prefix + to_lower(entry.first.Scalar());
      const std::string place = source.place(entry.first.Mark());
      if (entry.second.IsMap() && is_group(key)) {
        read_group(entry.second, key + ".", source);
      } else if (!source.keys_seen.insert(key).second) {
        throw InputError("{}: {} is given twice", place, key);
      } else if (key != "extends" && key != "format_version") {
        read_value(key, entry.second, place);
      }
    }
  }

  // A value stands alone, or with its origin as {value: ..., from: ...}.
  void read_value(const std::string& key, const YAML::Node& node, const std::string& place) {
    const bool annotated = node.IsMap() && node["value"] && node.size() == (node["from"] ? 2U : 1U);
    const YAML::Node value = annotated ? node["value"] : node;
    std::string text = value.Scalar();
    if (value.IsSequence()) {
      for (const YAML::Node& item : value) text += (item.IsScalar() ? item.Scalar() : "?") + ", ";
    }
    if (text.empty() && std::ranges::find(keys_, key) != keys_.end()) {
      throw InputError("{}: {} needs a value, or {{value: ..., from: ...}}", place, key);
    }
    set(key, text, place, annotated && node["from"] ? node["from"].Scalar() : place);
  }

  Config& config_;
  std::vector<Parameter> parameters_;
  std::vector<std::string> keys_;
  std::size_t depth_ = 0;
};

std::string preset_for(Count architecture) {
  const auto distance = [&](const std::string& name) {
    Config preset;
    Loader loader(preset);
    loader.read(name, {}, "");
    return std::pair(std::abs(static_cast<int>(preset.architecture - architecture)), loader.depth());
  };
  return std::ranges::min(preset_names(), {}, distance);
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) names.emplace_back(preset.name);
  return names;
}

Config load(const std::string& gpu, const std::vector<std::string>& overrides) {
  Config config;
  Loader loader(config);
  loader.read(gpu, {}, "");
  loader.fill_missing_keys(gpu);
  return changed(std::move(config), overrides, gpu);
}

Config changed(Config config, const std::vector<std::string>& overrides, const std::string& source) {
  Loader loader(config);
  for (const std::string& setting : overrides) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError("--set {}: write KEY=VALUE", setting);
    loader.set(to_lower(trim(setting.substr(0, equals))), setting.substr(equals + 1), "--set " + setting,
               "--set");
  }
  try {
    check_consistent(config);
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.empty() ? config.name : source, error.what());
  }
  return config;
}

std::string to_yaml(const Config& config) {
  Config copy = config;
  YAML::Node root;
  root["format_version"] = kFormatVersion;
  for (const Parameter& parameter : parameters(copy)) {
    YAML::Node node = root;
    for (const std::string_view name : split(parameter.key, ".")) node.reset(node[std::string(name)]);
    node["value"] = parameter.text();
    node["from"] = copy.origins[parameter.key];
    node.SetStyle(YAML::EmitterStyle::Flow);
  }
  return YAML::Dump(root) + "\n";
}

}  // namespace warpsim::config
