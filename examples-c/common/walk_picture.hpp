// Draws a character from the side as it goes over the ground, as an SVG picture.
#ifndef EXAMPLES_WALK_PICTURE_HPP
#define EXAMPLES_WALK_PICTURE_HPP

#include <boxbone.hpp>
#include <string>

#include "walker.h"

class WalkPicture {
 public:
  template <class Ground>
  explicit WalkPicture(Ground height_at) {
    std::string points;
    for (int step = 0; step <= 200; ++step) {
      const float z = LEFT + (RIGHT - LEFT) * float(step) / 200;
      points += point({0, height_at(z), z});
    }
    line("ground", points);
  }

  // `joints` are in the world.
  void figure(const boxbone::Vec3 (&joints)[WALKER_JOINTS],
              const float (&highlighted)[WALKER_JOINTS]) {
    for (int joint = 1; joint < WALKER_JOINTS; ++joint) {
      const int parent = WALKER[joint].parent;
      const bool is_left = WALKER[joint].name[0] == 'l';
      line(highlighted[parent] > 0 ? "orange"
           : is_left               ? "blue"
                                   : "",
           point(joints[parent]) + point(joints[joint]));
      if (WALKER[joint].name == std::string("head")) circle("head", joints[joint], 9);
    }
  }

  void trace(int side, const boxbone::Vec3 &ankle) { trails_[side] += point(ankle); }

  // `name` must hold no markup.
  void footstep(int side, const char *name, const boxbone::Vec3 &ankle) {
    circle(side ? "solid" : "solid blue", ankle, 3);
    shapes_ += format(side ? "<text x=\"%.1f\" y=\"%.1f\">"
                           : "<text class=\"blue\" x=\"%.1f\" y=\"%.1f\">",
                      {0, ankle[1] - 0.27f, ankle[2]}) +
               name + "</text>\n";
  }

  void save(const char *path) {
    line("dashed blue", trails_[0]);
    line("dashed", trails_[1]);
    FILE *file = fopen(path, "wb");
    EXPECT(file && fprintf(file, "%s%s</svg>\n", OPENING, shapes_.c_str()) > 0 && !fclose(file));
  }

 private:
  static constexpr float LEFT = -0.3f, RIGHT = 7.7f, TOP = 2.25f, PIXELS_A_METER = 100;
  static constexpr const char *OPENING =
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="800" height="280" viewBox="0 0 800 280">
<title>A character goes from a walk to a run over uneven ground</title>
<style>
svg { color: #1f2630; font: 13px Helvetica, Arial, sans-serif; }
.page { fill: #fff; stroke: #d0d7de; }
.blue { color: #1668c0; }
.orange { color: #c2500a; }
@media (prefers-color-scheme: dark) {
  svg { color: #e6edf3; }
  .page { fill: #151b23; stroke: #3d444d; }
  .blue { color: #6cb2ff; }
  .orange { color: #ffa057; }
}
text, .solid { fill: currentColor; text-anchor: middle; }
polyline, .head { fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; }
.dashed { stroke-dasharray: 2 4; stroke-width: 1; }
.ground { stroke-width: 3; stroke-opacity: 0.4; }
</style>
<rect class="page" x="0.5" y="0.5" width="799" height="279"/>
)svg";

  // `pattern` takes the point's x and y in pixels.
  static std::string format(const char *pattern, const boxbone::Vec3 &at) {
    char text[100];
    snprintf(text, sizeof text, pattern, (at[2] - LEFT) * PIXELS_A_METER,
             (TOP - at[1]) * PIXELS_A_METER);
    return text;
  }
  static std::string point(const boxbone::Vec3 &at) { return format("%.1f,%.1f ", at); }

  void line(const std::string &style, const std::string &points) {
    shapes_ += "<polyline class=\"" + style + "\" points=\"" + points + "\"/>\n";
  }
  void circle(const std::string &style, const boxbone::Vec3 &at, int radius) {
    shapes_ += "<circle class=\"" + style + format("\" cx=\"%.1f\" cy=\"%.1f\" r=\"", at) +
               std::to_string(radius) + "\"/>\n";
  }

  std::string shapes_, trails_[2];
};

#endif
