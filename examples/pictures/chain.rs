//! An arm whose root is accurate enough for its own shell, but not for its fingertip.

use crate::svg::{Point, Svg};
use boxbone::{
    Transform,
    clip::{
        self, Clip, ClipError, OpenOptions, Options, RawClip,
        pose::{self, Matrix},
    },
};

/// Each joint's name, its distance from its parent in metres, and its mean bend in radians.
const JOINTS: [(&str, f32, f32); 5] = [
    ("shoulder", 0.0, -0.25),
    ("elbow", 0.3, 0.5),
    ("wrist", 0.27, -0.15),
    ("knuckle", 0.1, -0.25),
    ("fingertip", 0.09, 0.0),
];
const PARENTS: [i32; JOINTS.len()] = [-1, 0, 1, 2, 3];
const SAMPLES: usize = 60;
const SAMPLE_RATE: f64 = 30.0;
/// In metres. Twenty times the default, so that the error shows without being magnified.
const PRECISION: f32 = 0.002;
const SHELL_DISTANCE: f32 = 0.03;

const PANEL_WIDTH: f32 = 390.0;
const PIXELS_PER_METRE: f32 = 400.0;
const TALLEST_BAR: f32 = 110.0;

type Pose = [Transform; JOINTS.len()];
/// For each joint, in metres.
type Errors = [f32; JOINTS.len()];

pub fn draw() -> Result<String, ClipError> {
    let source = waving_arm();
    let panels = [
        (
            "Shoulder judged by its own shell",
            "compressed alone; the other joints are exact",
            compress_first(1, &source)?,
        ),
        (
            "Shoulder judged by the whole arm",
            "all five joints compressed together",
            compress_first(JOINTS.len(), &source)?,
        ),
    ];
    // Both panels show the sample at which the first one's fingertip is furthest out.
    let (mut shown, mut largest) = (0, 0.0);
    for (sample, (exact, decoded)) in source.iter().zip(&panels[0].2).enumerate() {
        let [.., fingertip] = shell_errors(exact, decoded)?;
        if fingertip > largest {
            (shown, largest) = (sample, fingertip);
        }
    }
    let title = "The error along an arm, when its root is compressed alone and with the rest";
    let mut svg = Svg::new([2.0 * PANEL_WIDTH, 380.0], title);
    for (column, (title, note, decoded)) in panels.iter().enumerate() {
        let arms = [matrices(&source[shown])?, matrices(&decoded[shown])?];
        let errors = worst_errors(&source, decoded)?;
        svg.panel(column as f32 * PANEL_WIDTH, |svg| {
            svg.label("title", [PANEL_WIDTH / 2.0, 28.0], title);
            svg.label("quiet", [PANEL_WIDTH / 2.0, 47.0], note);
            draw_arms(svg, &arms);
            draw_bars(svg, &errors, TALLEST_BAR / largest);
        });
    }
    Ok(svg.finish())
}

/// Every joint swings about z, each at its own pace.
fn waving_arm() -> Vec<Pose> {
    let transform = |sample: usize, joint: usize| {
        let (_, length, bend) = JOINTS[joint];
        let angle = bend + 0.15 * libm::sinf(sample as f32 * (0.2 + 0.03 * joint as f32));
        let (sin, cos) = libm::sincosf(angle / 2.0);
        Transform {
            rotation: [0.0, 0.0, sin, cos],
            translation: [length, 0.0, 0.0],
            ..Transform::IDENTITY
        }
    };
    (0..SAMPLES)
        .map(|sample| std::array::from_fn(|joint| transform(sample, joint)))
        .collect()
}

/// The poses after the first `joints` have been through a clip that knows nothing of the others.
fn compress_first(joints: usize, source: &[Pose]) -> Result<Vec<Pose>, ClipError> {
    let kept: Vec<Transform> = source
        .iter()
        .flat_map(|pose| &pose[..joints])
        .copied()
        .collect();
    let mut options = Options::default();
    (options.precision, options.shell_distance) = (PRECISION, SHELL_DISTANCE);
    let raw = RawClip::new(&kept, &PARENTS[..joints], SAMPLES, SAMPLE_RATE);
    let bytes = clip::compress(&raw, &options)?.bytes;
    let clip = Clip::open(&bytes, &OpenOptions::default())?;
    let mut decoded = source.to_vec();
    for (sample, pose) in decoded.iter_mut().enumerate() {
        clip.decode_sample(sample, &mut pose[..joints])?;
    }
    Ok(decoded)
}

fn matrices(pose: &Pose) -> Result<[Matrix; JOINTS.len()], ClipError> {
    let mut object = [Matrix::from(&Transform::IDENTITY); JOINTS.len()];
    pose::to_object_matrices(pose, &PARENTS, &mut object)?;
    Ok(object)
}

/// How far the worst of each joint's three shell points has moved.
fn shell_errors(exact: &Pose, decoded: &Pose) -> Result<Errors, ClipError> {
    let point = |matrix: &Matrix, axis: usize| {
        glam::Vec3::from(matrix.translation) + glam::Vec3::from(matrix.axes[axis]) * SHELL_DISTANCE
    };
    let (exact, decoded) = (matrices(exact)?, matrices(decoded)?);
    Ok(std::array::from_fn(|joint| {
        let moved = |axis| point(&exact[joint], axis).distance(point(&decoded[joint], axis));
        (0..3).map(moved).fold(0.0, f32::max)
    }))
}

/// Each joint's largest error over the clip.
fn worst_errors(source: &[Pose], decoded: &[Pose]) -> Result<Errors, ClipError> {
    let mut worst = Errors::default();
    for (exact, decoded) in source.iter().zip(decoded) {
        for (worst, error) in worst.iter_mut().zip(shell_errors(exact, decoded)?) {
            *worst = worst.max(error);
        }
    }
    Ok(worst)
}

fn draw_arms(svg: &mut Svg, arms: &[[Matrix; JOINTS.len()]; 2]) {
    let place = |Matrix {
                     translation: [x, y, _],
                     ..
                 }|
     -> Point { [48.0 + x * PIXELS_PER_METRE, 124.0 - y * PIXELS_PER_METRE] };
    let [exact, decoded] = arms.map(|arm| arm.map(place));
    svg.circle("tinted quiet", exact[0], SHELL_DISTANCE * PIXELS_PER_METRE);
    svg.label("quiet", [exact[0][0], exact[0][1] - 19.0], "shell");
    svg.line("wide quiet", &exact);
    svg.line("", &decoded);
    for joint in decoded {
        svg.circle("solid", joint, 3.0);
    }
    for (left, class, name) in [(110.0, "wide quiet", "source"), (205.0, "", "decoded")] {
        svg.line(class, &[[left, 68.0], [left + 22.0, 68.0]]);
        svg.label("start quiet", [left + 30.0, 72.5], name);
    }
}

fn draw_bars(svg: &mut Svg, errors: &Errors, pixels_per_metre: f32) {
    let floor = 328.0;
    for (joint, (error, (name, ..))) in errors.iter().zip(JOINTS).enumerate() {
        let (x, top) = (63.0 + 66.0 * joint as f32, floor - error * pixels_per_metre);
        let colour = if *error <= PRECISION {
            "blue"
        } else {
            "orange"
        };
        svg.rectangle(
            &format!("solid {colour}"),
            [x - 16.0, top],
            [x + 16.0, floor],
        );
        let above = top.min(floor - PRECISION * pixels_per_metre) - 6.0;
        svg.label(colour, [x, above], &format!("{:.1}", error * 1e3));
        svg.label("", [x, floor + 17.0], name);
    }
    svg.line("quiet", &[[30.0, floor], [PANEL_WIDTH - 30.0, floor]]);
    let bound = floor - PRECISION * pixels_per_metre;
    svg.line("dashed", &[[30.0, bound], [PANEL_WIDTH - 30.0, bound]]);
    let note = format!(
        "largest error in mm; dashed: the precision, {} mm",
        PRECISION * 1e3
    );
    svg.label("quiet", [PANEL_WIDTH / 2.0, floor + 38.0], &note);
}

#[test]
fn a_root_compressed_alone_keeps_its_own_bound_and_breaks_the_fingertips() {
    let source = waving_arm();
    let errors = |joints| worst_errors(&source, &compress_first(joints, &source).unwrap()).unwrap();
    let [shoulder, .., fingertip] = errors(1);
    assert!(shoulder <= PRECISION && fingertip > 10.0 * PRECISION);
    assert!(errors(JOINTS.len()).iter().all(|&error| error <= PRECISION));
}
