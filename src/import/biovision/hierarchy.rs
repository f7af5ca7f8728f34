//! The `HIERARCHY` section: joints, their offsets and their channels.

use super::scanner::Scanner;
use crate::Error;
use crate::import::{ImportError, Options, error::quoted, limits, pose::Exact};
use glam::DVec3;

#[derive(Default)]
pub(super) struct Skeleton {
    pub names: Vec<String>,
    pub parents: Vec<i32>,
    pub offsets: Vec<Exact>,
    /// In the order of a frame's values.
    pub channels: Vec<Channel>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Channel {
    pub joint: u16,
    pub property: Property,
    pub axis: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Position,
    Rotation,
    Scale,
}

/// A joint whose closing brace is still to come.
struct Open {
    joint: usize,
    has_offset: bool,
    has_channels: bool,
}

/// Reads up to and including the word `MOTION`.
pub(super) fn read(scanner: &mut Scanner, options: &Options) -> Result<Skeleton, ImportError> {
    // Some writers leave out the heading.
    if scanner.accept("HIERARCHY") {
        scanner.expect("ROOT")?;
    } else if !scanner.accept("ROOT") {
        let message = format!(
            "not a Biovision, glTF or FBX file: it starts with {}, not with HIERARCHY, ROOT or {{",
            quoted(scanner.word())
        );
        return Err(scanner.here(ImportError::unsupported(message)));
    }
    let mut skeleton = Skeleton::default();
    loop {
        skeleton.read_root(scanner, options.length_scale)?;
        if scanner.accept("MOTION") {
            return Ok(skeleton);
        }
        // Some writers repeat the heading for each root.
        scanner.accept("HIERARCHY");
        match scanner.word() {
            "" if options.skeleton_only => return Ok(skeleton),
            "" => {
                let message = "the file holds no animation: it has no MOTION section";
                return Err(scanner.here(ImportError::new(Error::NoAnimation, message)));
            }
            word if word.eq_ignore_ascii_case("ROOT") => {}
            _ => return Err(scanner.unexpected("ROOT or MOTION")),
        }
    }
}

impl Skeleton {
    fn read_root(&mut self, scanner: &mut Scanner, length_scale: f64) -> Result<(), ImportError> {
        let mut open = vec![self.open_joint(scanner, &[])?];
        while let Some(current) = open.last_mut() {
            let joint = current.joint;
            if scanner.accept("JOINT") {
                open.push(self.open_joint(scanner, &open)?);
            } else if scanner.accept("End") || scanner.accept("EndSite") {
                skip_end_site(scanner)?;
            } else if scanner.accept("OFFSET") {
                self.once(&mut current.has_offset, joint, scanner)?;
                self.offsets[joint].translation = read_offset(scanner)?;
                let rounded = self.offsets[joint].round(length_scale);
                rounded.map_err(|error| scanner.here(error))?;
            } else if scanner.accept("CHANNELS") {
                self.once(&mut current.has_channels, joint, scanner)?;
                self.read_channels(scanner, joint)?;
            } else if scanner.word() != "}" {
                let name = quoted(&self.names[joint]);
                let expected = format!("OFFSET, CHANNELS, JOINT, End Site or }} in joint {name}");
                return Err(scanner.unexpected(&expected));
            } else if current.has_offset {
                open.pop();
            } else {
                return Err(self.fault(joint, "has no OFFSET", scanner));
            }
        }
        Ok(())
    }

    fn open_joint(&mut self, scanner: &mut Scanner, above: &[Open]) -> Result<Open, ImportError> {
        let joint = self.names.len();
        limits::JOINTS
            .check(joint as u64 + 1)
            .and(limits::DEPTH.check(above.len() as u64 + 1))
            .map_err(|error| scanner.here(error))?;
        self.names.push(scanner.name());
        self.parents
            .push(above.last().map_or(-1, |parent| parent.joint as i32));
        self.offsets.push(Exact::IDENTITY);
        scanner.expect("{")?;
        Ok(Open {
            joint,
            has_offset: false,
            has_channels: false,
        })
    }

    fn read_channels(&mut self, scanner: &mut Scanner, joint: usize) -> Result<(), ImportError> {
        let first = self.channels.len();
        let count = scanner.count("channels")?;
        for number in 1..=count {
            let channel = parse_channel(scanner.word(), joint).ok_or_else(|| {
                scanner.unexpected(&format!("channel {number} of {count}, such as Xrotation"))
            })?;
            // Turning about one axis twice has a meaning (Z X Z); setting it twice has none.
            if channel.property != Property::Rotation && self.channels[first..].contains(&channel) {
                let fault = format!("has the channel {} twice", scanner.last());
                return Err(self.fault(joint, &fault, scanner));
            }
            self.channels.try_reserve(1)?;
            self.channels.push(channel);
        }
        Ok(())
    }

    fn once(&self, seen: &mut bool, joint: usize, scanner: &Scanner) -> Result<(), ImportError> {
        if std::mem::replace(seen, true) {
            return Err(self.fault(joint, &format!("has {} twice", scanner.last()), scanner));
        }
        Ok(())
    }

    fn fault(&self, joint: usize, fault: &str, scanner: &Scanner) -> ImportError {
        let message = format!("joint {} {fault}", quoted(&self.names[joint]));
        scanner.here(ImportError::invalid(message))
    }
}

fn parse_channel(word: &str, joint: usize) -> Option<Channel> {
    let (axis, property) = word.split_at_checked(1)?;
    let axis = ["X", "Y", "Z"]
        .iter()
        .position(|name| name.eq_ignore_ascii_case(axis))?;
    let property = match property.to_ascii_lowercase().as_str() {
        "position" => Property::Position,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        _ => return None,
    };
    Some(Channel {
        joint: joint as u16,
        property,
        axis: axis as u8,
    })
}

fn read_offset(scanner: &mut Scanner) -> Result<DVec3, ImportError> {
    Ok(DVec3::new(
        scanner.number()?,
        scanner.number()?,
        scanner.number()?,
    ))
}

/// An end site only gives the length of the last bone, and is not a joint.
fn skip_end_site(scanner: &mut Scanner) -> Result<(), ImportError> {
    scanner.name();
    scanner.expect("{")?;
    if scanner.accept("OFFSET") {
        read_offset(scanner)?;
    }
    scanner.expect("}")
}
