#include "request.hpp"

#include <map>
#include <sstream>
#include <stdexcept>

namespace {

template <class Number>
Number at_least(Number least, const std::string &option, const std::string &value) {
  std::istringstream text(value);
  Number number;
  if (text >> number && text.eof() && number >= least) return number;
  std::ostringstream message;
  message << option << " needs a number of at least " << least;
  throw std::invalid_argument(message.str());
}

template <class Choice>
Choice one_of(const std::map<std::string, Choice> &choices, const std::string &option,
              const std::string &value) {
  if (choices.count(value)) return choices.at(value);
  std::string message = option + " takes one of:";
  for (const auto &choice : choices) message += " " + choice.first;
  throw std::invalid_argument(message);
}

std::vector<std::string> split_at_commas(const std::string &value) {
  std::istringstream text(value);
  std::vector<std::string> names;
  for (std::string name; std::getline(text, name, ',');) names.push_back(name);
  return names;
}

void set(Request &request, const std::string &option, const std::string &value) {
  if (option == "--n") {
    request.size = at_least(100, option, value);
  } else if (option == "--repeats") {
    request.repeats = at_least(1, option, value);
  } else if (option == "--scene") {
    request.scene = value;
  } else if (option == "--operation") {
    request.operations = {value};
  } else if (option == "--study") {
    request.study = value;
  } else if (option == "--peers") {
    request.peers = split_at_commas(value == "none" ? "" : value);
  } else if (option == "--seed") {
    request.seed = at_least(0, option, value);
  } else if (option == "--scale") {
    request.scale = at_least(0.01f, option, value);
  } else if (option == "--margin") {
    request.margin = at_least(0.f, option, value);
  } else if (option == "--layout") {
    request.layout = one_of<bxb_tree_layout>({{"wide", BXB_LAYOUT_WIDE},
                                              {"binary_volume", BXB_LAYOUT_BINARY_VOLUME},
                                              {"binary_height", BXB_LAYOUT_BINARY_HEIGHT}},
                                             option, value);
  } else if (option == "--end") {
    request.ending = one_of<Ending>({{"clear_moved", Ending::clear_moved},
                                     {"update_pairs", Ending::update_pairs},
                                     {"none", Ending::none}},
                                    option, value);
  } else if (option == "--calls") {
    request.one_by_one = one_of<bool>({{"single", true}, {"batch", false}}, option, value);
  } else {
    throw std::invalid_argument(option + " is not an option");
  }
}

}  // namespace

Request parse(const std::vector<std::string> &words) {
  Request request;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string &option = words[at];
    if (option == "--tsv") {
      request.tsv = true;
    } else if (++at < words.size()) {
      set(request, option, words[at]);
    } else {
      throw std::invalid_argument(option + " is not an option, or has no value");
    }
  }
  return request;
}
