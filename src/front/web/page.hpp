// What the program asks of the page. page/types.d.ts lists the calls that go the other way.
#pragma once

extern "C" {

int page_width();  // CSS pixels, which are the units of mouse positions
int page_height();
double page_density();
bool page_is_fullscreen();
void page_toggle_fullscreen();
void page_set_title(const char* title);

// After each tick. The cursor is named as in CSS.
void page_show_state(const char* cursor, bool is_typing, bool has_dialog);
void page_copy(const char* text);
void page_stop(const char* cause);

void page_pick_file(const char* extensions);  // with commas between them
char* page_new_folder();                      // in which what is saved is downloaded; the caller frees the text

void page_show_link(const char* scene, bool is_students_copy);
void page_forget_link();
void page_show_differences();
}
