//! The Biovision hierarchy format: a skeleton as nested blocks, then one line for each frame.

mod hierarchy;
mod motion;
mod numbers;
mod scanner;

use super::{Animation, ImportError, Options, pose};
use crate::Stepped;
use scanner::Scanner;

pub(super) fn read(text: &str, name: &str, options: &Options) -> Result<Animation, ImportError> {
    let mut scanner = Scanner::new(text);
    let skeleton = hierarchy::read(&mut scanner, options.length_scale)?;
    let mut motion = motion::read(&mut scanner, &skeleton, options)?;
    scanner.check_decimal_marks()?;
    pose::align_signs(&mut motion.poses, skeleton.parents.len());
    Ok(Animation {
        name: name.to_owned(),
        stepped: vec![Stepped::NONE; skeleton.parents.len()],
        joint_names: skeleton.names,
        parents: skeleton.parents,
        sample_rate: motion.sample_rate,
        sample_count: motion.sample_count,
        poses: motion.poses,
        rest_pose: skeleton.rest_pose,
        scalar_names: Vec::new(),
        scalars: Vec::new(),
        stepped_scalars: Vec::new(),
        meters_per_unit: None,
    })
}
