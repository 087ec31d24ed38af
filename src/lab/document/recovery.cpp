#include "document/recovery.hpp"

#include "document/folders.hpp"
#include "scene/scene_file.hpp"
#include "text/files.hpp"
#include "text/json.hpp"
#include "text/json_writer.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <random>

namespace carom {
namespace {

namespace fs = std::filesystem;

constexpr int work_copy_version = 1;
constexpr const char* start_file = "start.json";
constexpr const char* moment_file = "moment.json";
constexpr const char* about_file = "about.json";
constexpr const char* lock_file = "lock";

// A folder is locked just after it is made. One that has not changed for this long is past that point.
constexpr std::chrono::minutes longest_wait_for_lock{1};

// A kill during the first copy, or while one is discarded, leaves a folder with no scene to offer.
void clear_if_abandoned(const fs::path& folder) {
    const bool is_named_as_ours = path_text(folder.filename()).find_first_not_of("0123456789-") == std::string::npos;
    if (!is_named_as_ours || !is_older_than(folder, longest_wait_for_lock)) return;
    std::error_code ignored;
    const bool has_lock = fs::exists(folder / lock_file, ignored);
    if (has_lock && !FileLock(folder / lock_file, FileLock::Purpose::clear_away).held()) return;
    clear_abandoned_drafts(folder);
    // Anything else in it may be somebody's work, and then all of it stays.
    for (const FolderEntry& entry : list_folder(folder, {}, true).entries) {
        if (entry.name != about_file && entry.name != lock_file) return;
    }
    for (const char* name : {about_file, lock_file}) fs::remove(folder / name, ignored);
    fs::remove(folder, ignored);
}

}  // namespace

WorkCopy::WorkCopy(const fs::path& root) {
    std::random_device random;
    folder_ = root / (std::to_string(random()) + "-" + std::to_string(random()));
}

std::vector<WorkCopy> WorkCopy::left_behind(std::span<const fs::path> roots) {
    std::vector<WorkCopy> copies;
    for (const fs::path& root : roots) {
        for (const FolderEntry& entry : list_folder(root, {}).entries) {
            WorkCopy copy;
            if (entry.is_folder && copy.adopt(root / path_from_text(entry.name))) copies.push_back(std::move(copy));
        }
    }
    std::sort(copies.begin(), copies.end(),
              [](const WorkCopy& a, const WorkCopy& b) { return a.kept_at_ > b.kept_at_; });
    return copies;
}

bool WorkCopy::adopt(const fs::path& folder) {
    // The scene is written after the lock is taken, so a copy that is only just being made is never mistaken for lost.
    std::error_code error;
    kept_at_ = fs::last_write_time(folder / start_file, error);
    if (error) {
        clear_if_abandoned(folder);
        return false;
    }
    folder_ = folder;
    lock_ = std::make_unique<FileLock>(folder / lock_file);
    if (!lock_->held()) return false;
    has_moment_ = fs::exists(folder / moment_file, error);
    try {
        const JsonDocument about = JsonDocument::parse(read_text_file(folder / about_file), about_file);
        if (about.root().at("version").whole_number() > work_copy_version) return false;
        title_ = about.root().at("name").text();
        file_ = path_from_text(about.root().at("file").text());
        if (const auto fingerprint = about.root().find("fingerprint")) fingerprint_ = fingerprint->text();
    } catch (const InputError&) {
        title_.clear();  // the scene is worth offering without its name
    }
    return true;
}

void WorkCopy::keep(const UnsavedWork& work) {
    make_own_folders(folder_);
    if (!lock_) lock_ = std::make_unique<FileLock>(folder_ / lock_file);
    title_ = work.start.name;
    file_ = is_utf8(path_text(work.file)) ? work.file : fs::path();
    fingerprint_ = work.fingerprint;
    has_moment_ = work.moment.has_value();

    JsonWriter about;
    about.begin_object(JsonLayout::line_each).key("version").whole_number(work_copy_version);
    about.key("name").text(title_).key("file").text(path_text(file_));
    about.key("fingerprint").text(fingerprint_).end();
    save_atomically(folder_ / about_file, about.take() + "\n");
    std::error_code ignored;
    if (work.moment) {
        save_atomically(folder_ / moment_file, scene_text(*work.moment));
    } else {
        fs::remove(folder_ / moment_file, ignored);
    }
    save_atomically(folder_ / start_file, scene_text(work.start));
}

UnsavedWork WorkCopy::read() const {
    UnsavedWork work{read_scene(folder_ / start_file), std::nullopt, file_, fingerprint_};
    if (has_moment_) work.moment = read_scene(folder_ / moment_file);
    return work;
}

void WorkCopy::discard() {
    std::error_code ignored;
    fs::remove(folder_ / start_file, ignored);
    lock_.reset();
    fs::remove_all(folder_, ignored);
}

}  // namespace carom
