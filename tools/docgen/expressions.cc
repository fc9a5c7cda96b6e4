#include "tools/docgen/expressions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <inja/inja.hpp>

#include <memory>

#include "support/errors.h"
#include "support/read_file.h"
#include "tools/docgen/excerpt.h"
#include "tools/docgen/formatting.h"
#include "tools/docgen/library_tables.h"
#include "tools/docgen/recorded_gpu_source.h"
#include "tools/docgen/speedup_tables.h"
#include "tools/docgen/split.h"
#include "tools/docgen/tables.h"

namespace docgen {
namespace {

using inja::Arguments;

std::string get_string(const Arguments& args, std::size_t index) { return args[index]->get<std::string>(); }
StringList get_list(const Arguments& args, std::size_t index) { return split_string(get_string(args, index), ','); }

// Returns one query for each item of the list `args[1]`, formed by appending that item to the query `args[0]`.
StringList expand_queries(const Arguments& args) {
  StringList queries = get_list(args, 1);
  for (std::string& query : queries) query = fmt::format("{} {}", get_string(args, 0), query);
  return queries;
}

std::string format_code_excerpt(const std::filesystem::path& document_directory, const Arguments& args) {
  const std::filesystem::path file = get_string(args, 0);
  const std::string source = support::read_file((document_directory / file).lexically_normal());
  const std::string code = args.size() == 2 ? extract_definition(source, get_string(args, 1))
                                            : extract_lines(source, get_string(args, 1), get_string(args, 2));
  const std::filesystem::path label = file.parent_path().filename() / file.filename();
  return fmt::format("```cuda\n{}\n```\n<sup>[{}]({})</sup>\n", code, label.string(), file.string());
}

void register_value_functions(inja::Environment& environment, Baselines& baselines) {
  const auto find_row = [&](const Arguments& args, std::size_t index = 0) {
    return baselines.find_timed_row(get_string(args, index));
  };
  environment.add_callback("time", 1, [=](Arguments& args) { return format_duration(find_row(args).time); });
  environment.add_callback("with_transfers", 1, [=](Arguments& args) {
    return format_duration(find_row(args).time_with_transfers.value());
  });
  environment.add_callback("ceiling", 1, [=](Arguments& args) { return format_ceiling_fraction(find_row(args)); });
  environment.add_callback("asserted_speedup", 2,
                           [=](Arguments& args) { return format_asserted_speedup(find_row(args), find_row(args, 1)); });
  environment.add_callback("speedup", 2,
                           [=](Arguments& args) { return format_speedup(find_row(args), find_row(args, 1)); });
  environment.add_callback("us", 1, [=](Arguments& args) { return find_row(args).time; });
  environment.add_callback("duration", 1, [](Arguments& args) { return format_duration(args[0]->get<double>()); });
  environment.add_callback("format_number", 1, [](Arguments& args) { return format_number(args[0]->get<double>()); });
  environment.add_callback("count", 2, [&](Arguments& args) {
    return format_count(baselines.find_emulated_row(get_string(args, 0)), get_string(args, 1));
  });
  environment.add_callback("context", 2, [&](Arguments& args) {
    return inja::json(
        baselines.load_report(get_string(args, 0)).context.at(reports::Json::json_pointer('/' + get_string(args, 1))));
  });
}

void register_table_functions(inja::Environment& environment, Baselines& baselines) {
  environment.add_callback("times", 2, [&](Arguments& args) {
    return format_times_table(baselines, get_string(args, 0), get_list(args, 1));
  });
  environment.add_callback("optimization_steps", 2, [&](Arguments& args) {
    return format_steps_table(baselines, get_string(args, 0), get_list(args, 1));
  });
  environment.add_callback("counts", 3, [&](Arguments& args) {
    return format_counts_table(baselines, get_string(args, 0), get_list(args, 1), get_list(args, 2));
  });
  environment.add_callback("grid", 3, [&](Arguments& args) {
    return format_time_grid(baselines, get_string(args, 0), get_list(args, 1), get_list(args, 2));
  });
  environment.add_callback("overview", 1, [&](Arguments& args) {
    return format_overview_table(baselines, get_string(args, 0),
                                 list_problems(baselines.load_report(get_string(args, 0))));
  });
  environment.add_callback("overview", 2, [&](Arguments& args) {
    return format_overview_table(baselines, get_string(args, 0), get_list(args, 1));
  });
  environment.add_callback("other_variants", 1, [&](Arguments& args) {
    return format_other_variants_table(baselines.load_report(get_string(args, 0)));
  });
  environment.add_callback("library", 1,
                           [&](Arguments& args) { return format_library_table(baselines, get_string(args, 0)); });
  environment.add_callback("cases", 1,
                           [&](Arguments& args) { return format_cases_table(baselines, get_list(args, 0)); });
  environment.add_callback("cases", 2,
                           [&](Arguments& args) { return format_cases_table(baselines, expand_queries(args)); });
  environment.add_callback("mean_speedup", 1,
                           [&](Arguments& args) { return format_mean_speedup(baselines, get_list(args, 0)); });
  environment.add_callback("peers", 1,
                           [&](Arguments& args) { return format_peers_table(baselines, get_list(args, 0)); });
  environment.add_callback("sweep", 1,
                           [&](Arguments& args) { return format_sweep_table(baselines, get_list(args, 0)); });
}

template <class Enum, std::size_t Count>
Enum get_enum(const Arguments& args, std::size_t index, const support::EnumNames<Enum, Count>& enum_names) {
  if (const std::optional<Enum> value = enum_names.parse_name(get_string(args, index))) return *value;
  throw support::UsageError(fmt::format("argument {} is {:?}; expected one of {}", index + 1, get_string(args, index),
                                        fmt::join(enum_names.names, ", ")));
}

void register_speedup_functions(inja::Environment& environment, Baselines& baselines) {
  environment.add_callback("best_cpu", 1, [&](Arguments& args) {
    return format_inline_code(baselines.find_timed_row(get_string(args, 0) + " best-cpu").key.variant);
  });
  environment.add_callback("break_even", 1,
                           [&](Arguments& args) { return format_break_even_grid(baselines, get_string(args, 0)); });
  environment.add_callback("break_even", 3, [&](Arguments& args) {
    return format_break_even(baselines, get_string(args, 0), get_enum(args, 1, reports::kCpuBaselines),
                             get_enum(args, 2, reports::kTransferModes));
  });
  const auto get_problems = [&](const Arguments& args) {
    return args.empty() ? list_problems(baselines.load_report(kDefaultReport)) : get_list(args, 0);
  };
  for (const int arity : {0, 1}) {
    environment.add_callback("break_even_sizes", arity, [&baselines, get_problems](Arguments& args) {
      return format_break_even_sizes(baselines, get_problems(args));
    });
    environment.add_callback("gpu_speedups", arity, [&baselines, get_problems](Arguments& args) {
      return format_gpu_speedups(baselines, get_problems(args));
    });
  }
  environment.add_callback("recorded_gpu", 0, [&](Arguments& /*args*/) {
    return format_recorded_gpu_table(derive_recorded_gpu(baselines));
  });
}

}  // namespace

Evaluator make_evaluator(const std::filesystem::path& document_directory, Baselines& baselines) {
  const auto environment = std::make_shared<inja::Environment>();
  for (const int arity : {2, 3}) {
    environment->add_callback("code", arity,
                              [=](Arguments& args) { return format_code_excerpt(document_directory, args); });
  }
  register_value_functions(*environment, baselines);
  register_table_functions(*environment, baselines);
  register_speedup_functions(*environment, baselines);
  return [=](std::string_view expression) { return environment->render("{{ " + std::string(expression) + " }}", {}); };
}

}  // namespace docgen
