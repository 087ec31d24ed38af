// The pages of the dialog that writes a lesson or a lab. Each changes a draft of the scene.
#pragma once

#include "study/answers.hpp"
#include "ui/lesson/live_lesson.hpp"

namespace carom {

void draw_text_page(Scene& draft, const LiveLesson& live);
void draw_questions_page(Scene& draft, const LiveLesson& live);
void draw_readouts_page(Scene& draft, const LiveLesson& live);
void draw_expression_help(const Scene& draft);

// `owner` is whose keys are listed: 0 for the scene's, then the bodies by id, and then the joints, forces and bursts.
void draw_values_page(Scene& draft, int& owner);

// Takes out the lab's keys that name nothing, as they do once their body is deleted. False if there were none.
bool forget_lost_keys(Scene& draft);

void draw_key_table(const AnswerKey& key);

}  // namespace carom
