//! The few SVG shapes that the pictures need. Each takes classes from `style.css`.

/// Pixels to the right and down.
pub type Point = [f32; 2];

pub struct Svg {
    text: String,
}

impl Svg {
    pub fn new([width, height]: Point, title: &str) -> Self {
        let style = include_str!("style.css");
        let mut svg = Self {
            text: format!(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
                 viewBox=\"0 0 {width} {height}\">\n<title>{title}</title>\n<style>\n{style}</style>\n"
            ),
        };
        svg.rectangle("page", [0.5, 0.5], [width - 0.5, height - 0.5]);
        svg
    }

    /// Draws a panel whose own x = 0 is at `left`.
    pub fn panel(&mut self, left: f32, draw: impl FnOnce(&mut Self)) {
        self.text += &format!("<g transform=\"translate({left})\">\n");
        draw(self);
        self.text += "</g>\n";
    }

    pub fn rectangle(&mut self, class: &str, [left, top]: Point, [right, bottom]: Point) {
        self.text += &format!(
            "<rect class=\"{class}\" x=\"{left:.1}\" y=\"{top:.1}\" width=\"{:.1}\" height=\"{:.1}\"/>\n",
            right - left,
            bottom - top
        );
    }

    pub fn circle(&mut self, class: &str, [x, y]: Point, radius: f32) {
        self.text +=
            &format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"/>\n");
    }

    pub fn line(&mut self, class: &str, points: &[Point]) {
        let points: Vec<String> = points
            .iter()
            .map(|[x, y]| format!("{x:.1},{y:.1}"))
            .collect();
        self.text += &format!(
            "<polyline class=\"{class}\" points=\"{}\"/>\n",
            points.join(" ")
        );
    }

    /// `words` must hold no markup.
    pub fn label(&mut self, class: &str, [x, y]: Point, words: &str) {
        self.text += &format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{words}</text>\n");
    }

    pub fn finish(self) -> String {
        self.text + "</svg>\n"
    }
}
