//! The Biovision hierarchy format: a skeleton as nested blocks, then one line for each frame.

mod frames;
mod hierarchy;
mod motion;
mod numbers;
mod scanner;

use super::contents::Contents;
use super::take::Rig;
use super::{ImportError, Options};
use scanner::Scanner;

pub(super) fn read(text: &str, name: &str, options: &Options) -> Result<Contents, ImportError> {
    let mut scanner = Scanner::new(text);
    let skeleton = hierarchy::read(&mut scanner, options)?;
    let mut takes = Vec::new();
    if !options.skeleton_only {
        takes.push(motion::read(&mut scanner, &skeleton, name, options)?);
    }
    scanner.check_decimal_marks()?;
    let rig = Rig {
        bones: vec![true; skeleton.names.len()],
        joint_names: skeleton.names,
        parents: skeleton.parents,
        rest_pose: skeleton.offsets,
        ..Rig::default()
    };
    Ok(Contents::new(rig, takes, Vec::new()))
}
