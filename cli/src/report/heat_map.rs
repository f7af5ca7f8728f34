//! Each joint's error over time, as a share of its precision.

use super::html::Text;
use crate::length::rounded;
use crate::summary::Summary;
use boxbone::{clip::Clip, import::Animation};

/// More cells than this would make a page of many clips slow to open.
const MOST_COLUMNS: usize = 120;
const MOST_ROWS: usize = 160;
/// In the picture's own units.
const LABEL_WIDTH: f64 = 170.0;
const MAP_WIDTH: f64 = 730.0;
const ROW_HEIGHT: f64 = 11.0;
/// What fits `LABEL_WIDTH`. The end of a name is kept, since rigs share prefixes.
const LONGEST_LABEL: usize = 26;

/// Five even steps up to the precision, and one for beyond it.
const LEVELS: [(&str, &str); 6] = [
    ("#f1f5fa", "up to 20%"),
    ("#cbdef1", "up to 40%"),
    ("#92bbe0", "up to 60%"),
    ("#4d8cc7", "up to 80%"),
    ("#174e8c", "up to 100%"),
    ("#e0261c", "over the precision"),
];

/// The level of each cell, row after row.
struct Grid {
    rows: usize,
    columns: usize,
    levels: Vec<usize>,
}

impl Grid {
    fn new(errors: &[f32], precisions: &[f32]) -> Self {
        let (joints, samples) = (precisions.len(), errors.len() / precisions.len());
        let (rows, columns) = (joints.min(MOST_ROWS), samples.min(MOST_COLUMNS));
        let beyond = LEVELS.len() - 1;
        let mut levels = vec![0; rows * columns];
        for (sample, errors) in errors.chunks(joints).enumerate() {
            for (joint, (error, precision)) in errors.iter().zip(precisions).enumerate() {
                let steps = (error / precision * beyond as f32).ceil() as usize;
                let cell =
                    &mut levels[joint * rows / joints * columns + sample * columns / samples];
                *cell = steps.saturating_sub(1).clamp(*cell, beyond);
            }
        }
        Self {
            rows,
            columns,
            levels,
        }
    }

    /// A line one cell thick along each run of cells at `level`.
    fn path(&self, level: usize) -> String {
        let mut path = String::new();
        for (row, cells) in self.levels.chunks(self.columns).enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(usize::eq) {
                if run[0] == level {
                    path += &format!("M{column} {row}h{}", run.len());
                }
                column += run.len();
            }
        }
        path
    }
}

/// The clip must have joints.
pub fn draw(summary: &Summary, clip: &Clip, animation: &Animation, errors: &[f32]) -> String {
    let precisions: Vec<f32> = clip
        .joint_tolerances()
        .map(|(precision, _)| precision)
        .collect();
    let grid = Grid::new(errors, &precisions);
    let (joints, samples) = (animation.joint_count(), animation.sample_count);
    let (cell_width, height) = (
        MAP_WIDTH / grid.columns as f64,
        ROW_HEIGHT * grid.rows as f64,
    );

    let mut svg = format!(
        "<svg class=\"heat-map\" role=\"img\" aria-label=\"Error by joint and time\" viewBox=\"-{LABEL_WIDTH} -6 {} {}\">\n\
         <g shape-rendering=\"crispEdges\" transform=\"scale({cell_width} {ROW_HEIGHT}) translate(0 .5)\">\n",
        LABEL_WIDTH + MAP_WIDTH + 12.0,
        height + 50.0,
    );
    for (level, (colour, _)) in LEVELS.iter().enumerate() {
        svg += &format!("<path stroke=\"{colour}\" d=\"{}\"/>\n", grid.path(level));
    }
    let x =
        ((summary.fidelity.at_samples.sample * grid.columns / samples) as f64 + 0.5) * cell_width;
    let y = ((summary.fidelity.at_samples.joint * grid.rows / joints) as f64 + 0.5) * ROW_HEIGHT;
    svg += &format!(
        "</g>\n<circle cx=\"{x:.1}\" cy=\"{y}\" r=\"8\" fill=\"none\" stroke=\"#f59e0b\" stroke-width=\"2.5\"/>\n"
    );
    svg += &joint_labels(&animation.joint_names, grid.rows);
    svg += &time_labels(animation, height + 13.0);
    svg += &legend(height + 27.0);
    svg + "</svg>\n<p class=\"note\">Each cell shows the largest error in it, as a share of the \
           joint's precision. The ring marks the largest of all.</p>\n"
}

/// A row of several joints is named after its first.
fn joint_labels(names: &[String], rows: usize) -> String {
    let labels = (0..rows).map(|row| {
        let name = &names[(row * names.len()).div_ceil(rows)];
        let start = name
            .char_indices()
            .rev()
            .nth(LONGEST_LABEL - 1)
            .map_or(0, |(at, _)| at);
        let (cut, y) = (
            if start > 0 { "…" } else { "" },
            ROW_HEIGHT * (row as f64 + 1.0) - 2.0,
        );
        format!(
            "<text x=\"-6\" y=\"{y}\" text-anchor=\"end\">{cut}{}</text>\n",
            Text(&name[start..])
        )
    });
    labels.collect()
}

fn time_labels(animation: &Animation, y: f64) -> String {
    let anchors = [
        (0.0, "start"),
        (0.25, "middle"),
        (0.5, "middle"),
        (0.75, "middle"),
        (1.0, "end"),
    ];
    let labels = anchors.map(|(along, anchor)| {
        let (x, seconds) = (along * MAP_WIDTH, rounded(along * animation.duration()));
        format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{seconds} s</text>\n")
    });
    labels.concat()
}

fn legend(y: f64) -> String {
    let entries = LEVELS.iter().enumerate().map(|(level, (colour, label))| {
        let x = level as f64 * (MAP_WIDTH / LEVELS.len() as f64).floor();
        format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"14\" height=\"11\" fill=\"{colour}\" stroke=\"#d5dae1\"/>\
             <text x=\"{}\" y=\"{}\">{label}</text>\n",
            x + 19.0,
            y + 9.0
        )
    });
    entries.collect()
}
