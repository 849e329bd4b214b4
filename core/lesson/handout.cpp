#include "core/lesson/handout.hpp"

#include <simdutf.h>

#include <pugixml.hpp>
#include <sstream>

#include "core/base/embedded.hpp"
#include "core/base/text.hpp"
#include "core/external/load_job.hpp"
#include "core/input/encoding.hpp"
#include "core/replay/phrases.hpp"

namespace mrscope {
namespace {

using Node = pugi::xml_node;

Node add(Node parent, const char* tag, const char* style = nullptr) {
  Node node = parent.append_child(tag);
  if (style != nullptr) {
    node.append_attribute("class") = style;
  }
  return node;
}

// Also when it is empty, since HTML takes <p/> for an element that never ends.
void add_text(Node parent, const std::string& text) {
  parent.append_child(pugi::node_pcdata).set_value(text.c_str());
}

void add_prose(Node parent, const Prose& prose) {
  add_text(parent, "");
  for (const auto& [text, style] : prose) {
    add_text(style == Span::Style::kPlain ? parent
                                          : add(parent, style == Span::Style::kCode ? "code" : "b"),
             text);
  }
}

std::string data_address(std::string_view png) {
  std::string digits(simdutf::base64_length_from_binary(png.size()), '\0');
  simdutf::binary_to_base64(png.data(), png.size(), digits.data());
  return "data:image/png;base64," + digits;
}

class HandoutWriter {
 public:
  HandoutWriter(const Lesson& lesson, std::string_view language)
      : lesson_(lesson), language_(language), words_(Words::in(language)) {}

  std::string write(std::span<const HandoutStop> stops, std::string_view command) {
    page_.append_child(pugi::node_doctype).set_value("html");
    Node html = add(page_, "html");
    html.append_attribute("lang") = language_ == "zh" ? "zh-Hans" : "en";
    write_head(add(html, "head"));
    const Node body = add(html, "body");
    const Node header = add(body, "header");
    add_text(add(header, "h1"), lesson_.title.in(language_));
    add_text(add(header, "p", "about"), lesson_.about.in(language_));
    add_prose(add(header, "p", "note"),
              {{words_("handout.source")}, {printable(command), Span::Style::kCode}});
    const Node main = add(body, "main");
    // On paper nothing unfolds, so the answers are there again on a last page of their own.
    key_ = add(body, "aside");
    add_text(add(key_, "h2"), words_("handout.answers"));
    for (std::size_t index = 0; index < stops.size(); ++index) {
      write_stop(add(main, "section"), index, stops[index]);
    }
    if (!key_.child("p")) {
      html.child("body").remove_child(key_);
    }
    std::ostringstream text;
    page_.save(text, "", pugi::format_raw | pugi::format_no_declaration);
    return text.str() + '\n';
  }

 private:
  void write_head(Node head) const {
    add(head, "meta").append_attribute("charset") = "utf-8";
    head.append_buffer(kHandoutMark.data(), kHandoutMark.size());
    Node viewport = add(head, "meta");
    viewport.append_attribute("name") = "viewport";
    viewport.append_attribute("content") = "width=device-width, initial-scale=1";
    add_text(add(head, "title"), lesson_.title.in(language_));
    add_text(add(head, "style"), std::string(embedded_file("assets/handout.css")));
  }

  /// A tap on it ticks a hidden box, and the style sheet then shows it large enough for a phone.
  void write_picture(Node parent, const HandoutStop::Picture& picture) const {
    const Node figure = add(parent, "figure");
    const Node label = add(figure, "label");
    Node box = add(label, "input");
    box.append_attribute("type") = "checkbox";
    box.append_attribute("aria-label") = words_("handout.enlarge").c_str();
    Node image = add(label, "img");
    image.append_attribute("alt") = picture.description.c_str();
    image.append_attribute("src") = data_address(picture.png).c_str();
    const Node caption = add(figure, "figcaption");
    add_text(caption, picture.caption);
    add_text(add(caption, "span", "hint"), words_("handout.enlarge"));
  }

  Prose answer_to(const Told::Question& question) const {
    using enum Lesson::Question::Kind;
    const auto index = static_cast<std::int64_t>(question.kind == kNumber ? 0 : question.answer);
    const std::string answer =
        question.kind == kNumber ? text_of(question.answer)
        : question.kind == kReducer
            ? task_name(TaskId::reduce(index), words_)
            : fmt::format("{}: {}", static_cast<char>('A' + index), plain(question.choices[index]));
    return {{answer, Span::Style::kFigure}};
  }

  /// Returns the fold, for what else belongs in it.
  Node write_answer(Node section, const std::string& number, const Prose& answer,
                    const Prose& why) {
    const Node fold = add(section, "details");
    add_text(add(fold, "summary"), words_("handout.answer"));
    add_text(add(key_, "h3", "number"), number);
    for (const Node place : {fold, key_}) {
      add_prose(add(place, "p", "answer"), answer);
      if (!why.empty()) {
        add_prose(add(place, "p"), why);
      }
    }
    return fold;
  }

  void write_stop(Node section, std::size_t index, const HandoutStop& stop) {
    const Lesson::Stop& written = lesson_.stops[index];
    const std::optional<Told::Question>& question = stop.told.question;
    const std::string number = fmt::to_string(index + 1);
    const Node heading = add(section, "h2");
    add_text(add(heading, "span", "number"), number);
    add_text(heading, words_(question           ? "lesson.question"
                             : written.is_trial ? "handout.try"
                                                : "lesson.look"));
    add_prose(add(section, "p"), question ? question->text : stop.told.text);
    if (question && !question->choices.empty()) {
      const Node list = add(section, "ol");
      for (const Prose& choice : question->choices) {
        add_prose(add(list, "li"), choice);
      }
    }
    write_picture(section, question ? stop.question : stop.picture);
    if (question) {
      write_picture(write_answer(section, number, answer_to(*question), stop.told.text),
                    stop.picture);
    } else if (written.solution) {
      // A job file's name would say nothing on paper.
      const std::string& job = written.solution->scenario.settings.job;
      const bool is_code =
          is_python_job(job) && job != lesson_.variants[written.shot.run].scenario.settings.job;
      write_answer(section, number,
                   {{words_("handout.solution")},
                    {printable_lines(is_code ? read_text_file(job) : written.solution->as_written),
                     Span::Style::kCode}},
                   {});
    }
  }

  const Lesson& lesson_;
  std::string_view language_;
  const Words& words_;
  pugi::xml_document page_;
  Node key_;
};

}  // namespace

std::string handout_html(const Lesson& lesson, std::span<const HandoutStop> stops,
                         std::string_view language, std::string_view command) {
  return HandoutWriter(lesson, language).write(stops, command);
}

}  // namespace mrscope
