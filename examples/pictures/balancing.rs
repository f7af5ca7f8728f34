//! Case A: six boxes, before a removal and after it under each balancing rule.

use crate::svg::{Point, Svg};
use boxbone::{
    Aabb, Error,
    tree::{Layout, NodeInfo, Options, Tree},
};
use std::ops::ControlFlow;

/// Unit cubes in the order of insertion: a label, and the low corner's x, y and z.
const CUBES: [(u64, f32); 6] = [
    (34, 7.5),
    (21, -6.0),
    (31, 5.0),
    (22, -5.5),
    (32, 5.5),
    (33, 7.0),
];
const REMOVED: u64 = 22;

const PANEL_WIDTH: f32 = 260.0;
const PIXELS_PER_UNIT: f32 = 13.0;

pub fn draw() -> Result<String, Error> {
    let panels = [
        ("Before", case_a(Layout::BinaryHeight, None)?),
        (
            "22 removed: height rule",
            case_a(Layout::BinaryHeight, Some(REMOVED))?,
        ),
        (
            "22 removed: volume rule",
            case_a(Layout::BinaryVolume, Some(REMOVED))?,
        ),
    ];
    let title = "A tree of six boxes, before and after each balancing rule";
    let mut svg = Svg::new([3.0 * PANEL_WIDTH, 416.0], title);
    for (column, (title, tree)) in panels.iter().enumerate() {
        svg.panel(column as f32 * PANEL_WIDTH, |svg| {
            let (middle, area) = (PANEL_WIDTH / 2.0, tree.stats().internal_area);
            svg.label("title", [middle, 28.0], title);
            svg.label("quiet", [middle, 47.0], &format!("summed area {area}"));
            let nodes = nodes(tree);
            draw_boxes(svg, &nodes);
            draw_subtree(svg, &mut nodes.iter(), &mut 0.0, tree.len() as f32);
        });
    }
    Ok(svg.finish())
}

fn case_a(layout: Layout, remove: Option<u64>) -> Result<Tree, Error> {
    let mut options = Options::default();
    options.layout = layout;
    let mut tree = Tree::new(&options)?;
    for (label, low) in CUBES {
        tree.insert(&Aabb::new([low; 3], [low + 1.0; 3]), label)?;
    }
    let doomed = tree.bodies().find(|body| Some(body.user_data) == remove);
    if let Some(body) = doomed {
        tree.remove(body.id)?;
    }
    Ok(tree)
}

/// A node, and the colour of the root's branch that it is in.
type Coloured = (NodeInfo, &'static str);

/// Each node comes just before its children.
fn nodes(tree: &Tree) -> Vec<Coloured> {
    let (mut nodes, mut colour) = (Vec::new(), "quiet");
    let mut colours = ["blue", "orange"].into_iter();
    tree.walk(|node| {
        if node.depth == 1 {
            colour = colours.next().expect("a binary root has two children");
        }
        nodes.push((*node, colour));
        ControlFlow::Continue(())
    });
    nodes
}

/// The bodies and the root's two branches, seen along z.
fn draw_boxes(svg: &mut Svg, nodes: &[Coloured]) {
    for (node, colour) in nodes {
        let [left, right] =
            [node.bounds.min[0], node.bounds.max[0]].map(|x| 114.0 + x * PIXELS_PER_UNIT);
        let [bottom, top] =
            [node.bounds.min[1], node.bounds.max[1]].map(|y| 178.0 - y * PIXELS_PER_UNIT);
        if let Some(body) = node.body {
            svg.rectangle(&format!("body {colour}"), [left, top], [right, bottom]);
            // The cubes overlap in pairs, so their labels go on opposite sides.
            let (side, x) = match body.user_data % 2 {
                1 => ("end", left - 6.0),
                _ => ("start", right + 6.0),
            };
            svg.label(
                &format!("{side} {colour}"),
                [x, bottom - 2.0],
                &body.user_data.to_string(),
            );
        } else if node.depth == 1 {
            // Two pixels of slack keep the outline clear of the bodies that it touches.
            svg.rectangle(
                &format!("tinted {colour}"),
                [left - 2.0, top - 2.0],
                [right + 2.0, bottom + 2.0],
            );
        }
    }
}

/// Draws the next of `nodes` and all below it as a diagram, and returns where that node is.
fn draw_subtree<'a>(
    svg: &mut Svg,
    nodes: &mut impl Iterator<Item = &'a Coloured>,
    leaves_drawn: &mut f32,
    leaves: f32,
) -> Point {
    let (node, colour) = nodes.next().expect("the walk lists every child");
    let y = 286.0 + 32.0 * node.depth as f32;
    let x = if let Some(body) = node.body {
        let x = PANEL_WIDTH / 2.0 + 36.0 * (*leaves_drawn - (leaves - 1.0) / 2.0);
        *leaves_drawn += 1.0;
        svg.rectangle(
            &format!("tinted {colour}"),
            [x - 13.0, y],
            [x + 13.0, y + 20.0],
        );
        svg.label(colour, [x, y + 14.5], &body.user_data.to_string());
        x
    } else {
        let [first, second] = [(); 2].map(|()| draw_subtree(svg, nodes, leaves_drawn, leaves));
        let x = (first[0] + second[0]) / 2.0;
        svg.line(colour, &[first, [x, y], second]);
        svg.circle(&format!("solid {colour}"), [x, y], 4.0);
        x
    };
    [x, y]
}

#[test]
fn only_the_height_rule_puts_a_branch_inside_its_sibling() {
    let nested = |layout, remove| {
        let nodes = nodes(&case_a(layout, remove).unwrap());
        let branches: Vec<Aabb> = nodes
            .iter()
            .filter(|(node, _)| node.depth == 1)
            .map(|(node, _)| node.bounds)
            .collect();
        branches.contains(&branches[0].union(&branches[1]))
    };
    assert!(!nested(Layout::BinaryHeight, None));
    assert!(nested(Layout::BinaryHeight, Some(REMOVED)));
    assert!(!nested(Layout::BinaryVolume, Some(REMOVED)));
}
