#include "secrets/crawler.hpp"

#include "platform/job.hpp"
#include "scene/parts.hpp"
#include "secrets/telltales.hpp"
#include "session/session.hpp"
#include "support/scratch_folder.hpp"
#include "text/files.hpp"
#include "ui/imgui_compat.hpp"
#include "ui/shell/shell.hpp"
#include "ui/status.hpp"
#include "ui/theme.hpp"
#include "view/plot.hpp"

#include <imgui.h>

#include <map>
#include <set>
#include <sstream>

namespace carom {
namespace {

// Reads the letters back from what ImGui would draw, so that no way of drawing text is missed.
class DrawnText {
public:
    void learn_letters() {
        letters_.clear();
        for (const ImFont* font : ImGui::GetIO().Fonts->Fonts) {
            for (const ImFontGlyph& glyph : font->Glyphs) letters_[{glyph.U0, glyph.V0}] = glyph;
        }
    }

    void read(std::string& words, std::size_t& drawing) const {
        const ImDrawData& data = *ImGui::GetDrawData();
        const ImVec2 plain = ImGui::GetIO().Fonts->TexUvWhitePixel;
        float pen = 0;
        for (int i = 0; i < data.CmdListsCount; ++i) {
            const ImDrawVert* const corners = data.CmdLists[i]->VtxBuffer.Data;
            for (int k = 0, count = data.CmdLists[i]->VtxBuffer.Size; k < count; ++k) {
                const ImDrawVert& corner = corners[k];
                drawing =
                    drawing * 31 + static_cast<std::size_t>(static_cast<long>(corner.pos.x * 4099 + corner.pos.y * 3));
                if (corner.uv.x == plain.x && corner.uv.y == plain.y) continue;
                const auto letter = letters_.find({corner.uv.x, corner.uv.y});
                if (letter == letters_.end()) continue;
                const ImFontGlyph& glyph = letter->second;
                if (std::abs(corner.pos.x - glyph.X0 - pen) > 2) words += ' ';
                words += glyph.Codepoint < 0x80 ? static_cast<char>(glyph.Codepoint) : '_';
                pen = corner.pos.x - glyph.X0 + glyph.AdvanceX;
                k += 3;  // the letter's other corners
            }
        }
    }

private:
    std::map<std::pair<float, float>, ImFontGlyph> letters_;
};

std::string words_in(const Frame& frame) {
    std::string words = frame.caption;
    for (const Arrow& arrow : frame.arrows) words += ' ' + arrow.label;
    for (const Dot& dot : frame.dots) words += ' ' + dot.label;
    for (const Card& card : frame.cards) {
        for (const FlatText& text : card.sketch.texts) words += ' ' + text.words;
    }
    return words;
}

// The file browser shows its name, so every crawl has the same one.
const ScratchFolder& shared_folder() {
    static const ScratchFolder folder;
    return folder;
}

class Crawler {
public:
    explicit Crawler(const Scene& scene) : scene_(scene) {
        setenv("CAROM_CONFIG_DIR", (folder_.path() / "config").c_str(), 1);
        setenv("HOME", folder_.path().c_str(), 1);  // where the file browser starts
        std::filesystem::remove_all(folder_.path() / "config");
        set_jobs_have_threads(false);
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        ImGui::GetIO().DisplaySize = {1500, 1700};  // so that no panel has to be scrolled
        start_naming_controls();
        load_theme();
        shell_.emplace(workspace_, std::vector<Action>());
        shell_->fit_view(ImGui::GetIO().DisplaySize);
    }
    Crawler(const Crawler&) = delete;
    Crawler& operator=(const Crawler&) = delete;
    ~Crawler() {
        shell_.reset();
        workspace_.features.clear();
        ImGui::DestroyContext();
        set_jobs_have_threads(true);
    }

    std::vector<Sighting> run() {
        set_stage();
        for (std::string name = next_control(); !name.empty(); name = next_control()) {
            const std::map<std::string, ImVec2> before = controls_;
            clicked_.insert(name);
            click(name);
            if (controls_.contains("File name") && controls_.contains("Save")) save_file();
            note(name);
            if (status_.find("\ndialog\t1") != std::string::npos) click("Close dialog");
            for (const auto& [other, place] : controls_) {
                if (!before.contains(other) && !clicked_.contains(other)) opener_.try_emplace(other, name);
            }
            set_stage();
        }
        note_every_plot({"red", centre_of_mass_word, ""});
        return std::move(sightings_);
    }

    std::vector<Sighting> look_at_parts() {
        set_stage();
        for (const auto& [name, place] : std::map(controls_)) {
            if (!name.ends_with(" tab") || name == "CPU tab") continue;
            click(name);
            note(name);
        }
        for (const PartDef& part : all_parts(scene_.mechanism)) {
            select_part(workspace_, name_of(part));
            for (const char* panel : {"Body", "Impacts"}) {
                show_panel(workspace_, panel);
                settle();
                note(name_of(part) + " in " + panel);
            }
        }
        workspace_.is_presenting = true;
        settle();
        note("presenting");
        workspace_.is_presenting = false;
        note_every_plot({""});
        return std::move(sightings_);
    }

private:
    void load_theme() {
        if (apply_theme(Theme::dark, 1, 1)) text_.learn_letters();
    }

    void frame(const FrameInput& input = {}) {
        load_theme();
        ImGui::NewFrame();
        shell_->draw(input);
        ImGui::Render();
        session_.finish();
    }

    void settle() {
        frame();
        frame();
        Status status;
        report_controls(status);  // those of the earlier frames
        frame();
        shell_->report(status = {});
        status_.clear();
        controls_.clear();
        std::istringstream lines(status.lines());
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with("ms.")) status_ += '\n' + line;
            if (!line.starts_with("at:")) continue;
            const std::size_t tab = line.find('\t');
            ImVec2& place = controls_[line.substr(3, tab - 3)];
            std::istringstream(line.substr(tab)) >> place.x >> place.y;
        }
    }

    void click(const std::string& name) {
        if (!controls_.contains(name)) return;
        ImGuiIO& io = ImGui::GetIO();
        io.MousePos = controls_.at(name);
        io.DeltaTime = 1;  // long enough for a tooltip, and for two clicks not to be a double one
        frame();
        frame();
        text_.read(hovered_words_, hovered_drawing_);
        io.MouseDown[0] = true;
        frame();
        io.MouseDown[0] = false;
        settle();
    }

    void close_menus() {
        if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
        close_popups();
        settle();
    }

    void save_file() {
        const std::filesystem::path into = folder_.path() / "saved";
        std::filesystem::create_directory(into);
        ImGui::GetIO().AddInputCharactersUTF8((into / "file").c_str());
        settle();
        if (status_.find("\ndialog\t1") == std::string::npos) return;
        click("Save");
        for (const auto& file : std::filesystem::directory_iterator(into)) {
            const std::string text = read_text_file(file.path());
            saved_ += text.find("\"sealed\"") == std::string::npos ? "saved: " + text : "saved sealed";
        }
        std::filesystem::remove_all(into);
        workspace_.scene_path.clear();
        workspace_.preferences.recent_files.clear();
        workspace_.messages.clear();
        settle();
    }

    void note(const std::string& name) {
        Sighting sighting{name, std::exchange(hovered_words_, {}), std::exchange(hovered_drawing_, 0),
                          workspace_.drawn.frame};
        text_.read(sighting.words, sighting.drawing);
        sighting.words += words_in(sighting.frame);
        const char* copied = ImGui::GetClipboardText();
        sighting.words += status_ + (copied != nullptr ? copied : "");
        sighting.saved = std::exchange(saved_, {});
        sightings_.push_back(std::move(sighting));
    }

    // Some of the plots' names are those of switches too, and a name is clicked only once.
    void note_every_plot(std::initializer_list<std::string_view> frames) {
        for (const std::string_view frame_name : frames) {
            for (std::size_t kind = 0; kind < plot_kind_count; ++kind) {
                workspace_.shown.frame = frame_name;
                workspace_.shown.plot = {
                    .kind = static_cast<PlotKind>(kind), .bodies = {"red", "blue", "crate"}, .in_view = true};
                settle();
                saved_ = plot_csv(session_, workspace_.shown, {});
                note("plot " + std::to_string(kind) + " from " + workspace_.shown.frame);
            }
        }
    }

    void set_stage() {
        const Shown shown = workspace_.shown;
        show_everything(workspace_.shown);
        const bool is_there = session_.scene().name == scene_.name && session_.record().impacts_passed() > 0 &&
                              !session_.transport().playing() && session_.scene_at_start().bodies == scene_.bodies &&
                              session_.settings() == scene_.settings;
        if (is_there && workspace_.selection.back() == 2 && shown == workspace_.shown) return;
        if (!is_there) {
            open_scene(workspace_, scene_);
            frame();
            session_.transport().next_impact();
            session_.finish();
            frame();
            workspace_.selected_impact = 1;
        }
        select_body(workspace_, 2);
        settle();
    }

    // What has just appeared, then the rest that is in sight, then what needs its menu opened again, and tabs last.
    std::string next_control() {
        const auto is_wanted = [&](const std::string& name) {
            const bool leaves = name == "Quit" || name == "Lessons" || name == "Open…" || name.starts_with("Gallery") ||
                                name == "All lessons" || name.starts_with("Fold") || name.starts_with("Open recent");
            const bool is_never_the_same = name == "CPU tab";  // it shows only how long things took
            return !leaves && !is_never_the_same && !clicked_.contains(name);
        };
        const auto opens_more = [](const std::string& name) {
            return name.ends_with(" tab") || name.ends_with(" menu");
        };
        const std::string last = sightings_.empty() ? "" : sightings_.back().after;
        for (const auto& [name, place] : controls_) {
            if (is_wanted(name) && opener_.contains(name) && opener_.at(name) == last && !opens_more(name)) return name;
        }
        close_menus();
        std::string opener;
        for (const auto& [name, place] : controls_) {
            if (!is_wanted(name)) continue;
            if (!opens_more(name)) return name;
            if (opener.empty()) opener = name;
        }
        for (const auto& [name, by] : opener_) {
            if (!is_wanted(name) || !controls_.contains(by)) continue;
            std::string wanted = name;
            click(by);
            if (controls_.contains(wanted)) return wanted;
            clicked_.insert(wanted);
            close_menus();
        }
        return opener;
    }

    const Scene& scene_;
    const ScratchFolder& folder_ = shared_folder();
    Session session_;
    Workspace workspace_{session_};
    std::optional<Shell> shell_;
    DrawnText text_;
    std::string status_;
    std::map<std::string, ImVec2> controls_;
    std::map<std::string, std::string> opener_;  // the control whose click brought each one into sight
    std::set<std::string> clicked_;
    std::string hovered_words_;
    std::size_t hovered_drawing_ = 0;
    std::string saved_;
    std::vector<Sighting> sightings_;
};

}  // namespace

std::vector<Sighting> crawl(const Scene& scene) { return Crawler(scene).run(); }

std::vector<Sighting> look_at_parts(const Scene& scene) { return Crawler(scene).look_at_parts(); }

}  // namespace carom
