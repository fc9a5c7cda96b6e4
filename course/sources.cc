#include "course/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "checker/submission.h"
#include "course/archive.h"
#include "course/file_names.h"
#include "course/files.h"
#include "course/source_text.h"

namespace course {
namespace {

namespace fs = std::filesystem;

constexpr ExtractionQuota kStudentQuota{.remaining_entries = 50'000, .remaining_bytes = std::size_t{1} << 30};
constexpr ExtractionQuota kSourceQuota{.remaining_entries = 2'000, .remaining_bytes = 16 << 20};
constexpr int kMaxArchiveDepth = 3;

// The read limit. It exceeds checker::kMaxSourceBytes even without a byte order mark, so that the checker rejects a
// truncated source.
constexpr std::size_t kMaxSourceBytes = checker::kMaxSourceBytes + 4;

// The names under which Canvas and Moodle export a text entry or a link.
constexpr std::array<std::string_view, 3> kOnlineSubmissionNames{"text.html", "link.html", "onlinetext.html"};

// Accumulates uploads in a Sources object. All uploads share one set of quotas.
class SourceCollector {
 public:
  explicit SourceCollector(Sources& sources) : sources_(sources) {}

  void add_upload(const Upload& upload) {
    order_ = upload.order;
    const Location location{upload.name, upload.path.filename()};
    record_read_error(upload.name, [&] {
      if (!fs::is_directory(upload.path)) return add_file(location, make_file_reader(upload.path));
      read_directory(upload.path, student_quota_, make_visitor(location));
    });
  }

 private:
  struct Location {
    fs::path path;
    fs::path export_path;
    int archive_depth = 0;
  };

  // Calls `read_files`. If it throws and no error is recorded yet, records the error under `path`.
  void record_read_error(const fs::path& path, const std::function<void()>& read_files) try {
    read_files();
  } catch (const std::runtime_error& error) {
    if (sources_.read_error.empty()) {
      sources_.read_error = fmt::format("{}{}{}", path.string(), path.empty() ? "" : ": ", error.what());
    }
  }

  FileVisitor make_visitor(const Location& parent) {
    return [parent, this](const fs::path& path, const PrefixReader& read_prefix) {
      add_file({parent.path / path, parent.export_path / path, parent.archive_depth}, read_prefix);
    };
  }

  void add_file(const Location& location, const PrefixReader& read_prefix) {
    const std::string name = location.path.filename();
    if (is_source_name(name)) return add_source(location, read_prefix(kMaxSourceBytes));
    // A corrupt archive must not prevent the remaining files from being read.
    if (get_archive_stem(name)) return record_read_error(location.path, [&] { add_archive(location, read_prefix); });

    const FileType type = get_file_type(name);
    const bool may_contain_code = type == FileType::kNotebook || std::ranges::contains(kOnlineSubmissionNames, name) ||
                                  (type == FileType::kText && defines_solve(read_prefix(kMaxSourceBytes)));
    sources_.non_source_files.push_back({name, location.export_path, order_, may_contain_code});
  }

  void add_source(const Location& location, std::string text) {
    source_quota_.consume(1, text.size());
    const fs::path original_name = remove_copy_suffixes(location.path.filename());
    fs::path path = location.path;
    for (int copy_number = 2; sources_.files.contains(path); ++copy_number) {
      if (sources_.files.at(path).text == text) return;
      path.replace_filename(
          fmt::format("{} ({}){}", original_name.stem().string(), copy_number, original_name.extension().string()));
    }
    sources_.included_names.merge(list_included_names(text));
    sources_.files[path] = {std::move(text), location.export_path, order_};
  }

  void add_archive(Location location, const PrefixReader& read_prefix) {
    if (++location.archive_depth > kMaxArchiveDepth) throw ReadError("archives are nested more than three deep");
    const std::string bytes = read_prefix(kMaxStudentArchiveBytes + 1);
    if (bytes.size() > kMaxStudentArchiveBytes) throw ReadError("the archive is larger than 128 MiB");
    read_archive(bytes, student_quota_, make_visitor(location));
  }

  Sources& sources_;
  UploadOrder order_;  // The order of the upload that is currently being read.
  ExtractionQuota student_quota_ = kStudentQuota;
  ExtractionQuota source_quota_ = kSourceQuota;
};

// Stores the latest version of each header under its original name, which the #include directives still use.
void restore_header_names(Sources& sources) {
  std::map<fs::path, std::vector<SourceFile>> versions_by_path;
  for (const auto& [path, file] : sources.files) {
    const std::string name = path.filename();
    if (get_file_type(name) != FileType::kHeader) continue;
    // A header that is included as "step-2.h" is not a copy of "step.h".
    const std::string original_name = sources.included_names.contains(name) ? name : remove_copy_suffixes(name);
    versions_by_path[path.parent_path() / original_name].push_back(file);
  }
  for (const auto& [path, versions] : versions_by_path) {
    if (versions.size() > 1 && !sources.included_names.contains(path.filename())) continue;
    const SourceFile& latest =
        *std::ranges::max_element(versions, {}, [](const SourceFile& file) { return file.order.sequence_number; });
    const auto is_replaced = [&](const SourceFile& file) {
      return file.text == latest.text || latest.order.is_after(file.order);
    };
    if (std::ranges::all_of(versions, is_replaced)) {
      sources.files[path] = latest;
    } else {
      sources.ambiguous_headers.insert(path.filename());
    }
  }
}

}  // namespace

std::string Sources::compute_digest() const {
  std::string listing;
  for (const auto& [path, file] : files) listing += compute_sha256(path.string()) + compute_sha256(file.text);
  return compute_sha256(listing);
}

std::vector<SubmissionTime> Sources::list_upload_times() const {
  std::vector<SubmissionTime> times;
  times.reserve(files.size());
  for (const auto& [path, file] : files) times.push_back(file.order.time);
  if (!times.empty()) return times;
  for (const NonSourceFile& file : non_source_files) times.push_back(file.order.time);
  return times;
}

Sources read_sources(std::vector<Upload> uploads) {
  std::ranges::stable_sort(uploads, std::greater(), [](const Upload& upload) { return upload.order.sequence_number; });
  Sources sources;
  SourceCollector collector(sources);
  for (const Upload& upload : uploads) collector.add_upload(upload);
  restore_header_names(sources);
  return sources;
}

}  // namespace course
