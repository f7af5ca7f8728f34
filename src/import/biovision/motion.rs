//! The `MOTION` section: frames, turned into poses as they are read.

use super::hierarchy::{Property, Skeleton};
use super::scanner::{LINE_ENDS, Scanner};
use crate::import::{ImportError, Options, limits, pose::Exact, rate};
use crate::{Error, Transform};
use glam::DQuat;

/// In frames. Keeps the rounding of a ratio of rates from losing the last sample.
const SLACK: f64 = 1e-6;

pub(super) struct Motion {
    pub sample_rate: f64,
    pub sample_count: usize,
    pub poses: Vec<Transform>,
}

struct Header<'a> {
    frame_count: usize,
    frame_rate: f64,
    /// Where the count stands in the text.
    count_word: &'a str,
}

pub(super) fn read(
    scanner: &mut Scanner,
    skeleton: &Skeleton,
    options: &Options,
) -> Result<Motion, ImportError> {
    let header = read_header(scanner)?;
    let at_count = |error: ImportError| error.at_line(scanner.line_of(header.count_word));
    let sample_rate = options.sample_rate.unwrap_or(header.frame_rate);
    let frames_per_sample = (header.frame_rate / sample_rate).min(f64::MAX);
    let last_frame = header.frame_count.saturating_sub(1) as f64;
    let last_sample = ((last_frame + SLACK) / frames_per_sample) as u64;
    let sample_count = limits::SAMPLES
        .check(last_sample.saturating_add(1))
        .map_err(at_count)?;
    let bytes = limits::result_bytes(sample_count, &skeleton.names, &[]);
    limits::RESULT.check(bytes).map_err(at_count)?;

    check_frame_count(scanner, skeleton, &header)?;
    if header.frame_count == 0 || skeleton.channels.is_empty() {
        let message = "the file holds no animation: it has no frames or no channels";
        return Err(at_count(ImportError::new(Error::NoAnimation, message)));
    }

    let mut poses = limits::with_room(sample_count * skeleton.offsets.len())?;
    let (mut previous, mut current) = (skeleton.offsets.clone(), skeleton.offsets.clone());
    let mut sample = 0;
    for (frame, row) in rows(scanner).enumerate() {
        std::mem::swap(&mut previous, &mut current);
        read_frame(scanner, skeleton, row, &mut current)?;
        while sample < sample_count {
            let position = (sample as f64 * frames_per_sample).min(last_frame);
            let behind = frame as f64 - position;
            if behind < -SLACK {
                break;
            }
            for (from, to) in previous.iter().zip(&current) {
                let pose = if behind > SLACK {
                    from.towards(to, 1.0 - behind)
                } else {
                    *to
                };
                let rounded = pose.round(options.length_scale);
                poses.push(rounded.map_err(|error| error.at_line(scanner.line_of(row)))?);
            }
            sample += 1;
        }
    }
    Ok(Motion {
        sample_rate,
        sample_count,
        poses,
    })
}

fn read_header<'a>(scanner: &mut Scanner<'a>) -> Result<Header<'a>, ImportError> {
    scanner.expect("Frames")?;
    scanner.accept(":");
    let frame_count = limits::SAMPLES.check(scanner.count("frames")?);
    let frame_count = frame_count.map_err(|error| scanner.here(error))?;
    let count_word = scanner.last();

    if !(scanner.accept("FrameTime") || (scanner.accept("Frame") && scanner.accept("Time"))) {
        scanner.word();
        return Err(scanner.unexpected("Frame Time"));
    }
    scanner.accept(":");
    let seconds = scanner.number()?;
    // A lone pose is often saved with a frame time of zero.
    let is_still = seconds == 0.0 && frame_count <= 1;
    let frame_rate = if is_still {
        rate::DEFAULT
    } else {
        rate::from_frame_time(seconds)
    };
    if !((frame_rate as f32).is_normal() && frame_rate > 0.0) {
        return Err(scanner.unexpected("a frame time above zero"));
    }
    Ok(Header {
        frame_count,
        frame_rate,
        count_word,
    })
}

/// The lines that are not blank.
fn rows<'a>(scanner: &Scanner<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    // Splitting at one character is a fast byte search, and at either of two it is not.
    let [newline, carriage_return] = LINE_ENDS;
    let lines = scanner
        .rest()
        .split(newline)
        .flat_map(move |line| line.split(carriage_return));
    lines.filter(|line| !line.trim_start().is_empty())
}

/// Makes sure that the text can hold what the header claims, before memory is set aside for it.
fn check_frame_count(
    scanner: &Scanner,
    skeleton: &Skeleton,
    header: &Header,
) -> Result<(), ImportError> {
    let found = rows(scanner).take(limits::MAX_SAMPLES + 1).count();
    // A value takes a digit and a separator at least.
    let least_bytes = 2 * header.frame_count as u64 * skeleton.channels.len() as u64;
    let fits = least_bytes <= scanner.rest().len() as u64;
    if fits && found == header.frame_count || found == 0 && skeleton.channels.is_empty() {
        return Ok(());
    }
    // A line of the wrong length, such as a wrapped one, is the better explanation.
    if found == header.frame_count {
        return rows(scanner).try_for_each(|row| check_value_count(scanner, skeleton, row));
    }
    let mut claimed = rows(scanner).take(found.saturating_sub(1).min(header.frame_count));
    claimed.try_for_each(|row| check_value_count(scanner, skeleton, row))?;
    let found = match found {
        ..=limits::MAX_SAMPLES => found.to_string(),
        _ => format!("more than {}", limits::MAX_SAMPLES),
    };
    let message = format!(
        "the header says {} frames, but the file has {found}",
        header.frame_count
    );
    Err(ImportError::invalid(message).at_line(scanner.line_of(header.count_word)))
}

fn check_value_count(scanner: &Scanner, skeleton: &Skeleton, row: &str) -> Result<(), ImportError> {
    if row.split_ascii_whitespace().count() != skeleton.channels.len() {
        return Err(wrong_value_count(scanner, skeleton, row));
    }
    Ok(())
}

fn wrong_value_count(scanner: &Scanner, skeleton: &Skeleton, row: &str) -> ImportError {
    let found = row.split_ascii_whitespace().count();
    let is_separator = |letter: char| letter == ',' || letter == ';' || letter.is_whitespace();
    let separated = row
        .split(is_separator)
        .filter(|word| !word.is_empty())
        .count();
    let expected = skeleton.channels.len();
    let hint = if separated == expected {
        "; separate them with spaces or tabs"
    } else {
        ""
    };
    let message =
        format!("this frame has {found} values, but the hierarchy has {expected} channels{hint}");
    ImportError::invalid(message).at_line(scanner.line_of(row))
}

/// Rotations multiply in the order of the channels; a position replaces its part of the offset.
fn read_frame<'a>(
    scanner: &mut Scanner<'a>,
    skeleton: &Skeleton,
    row: &'a str,
    pose: &mut [Exact],
) -> Result<(), ImportError> {
    // Only joints with channels ever change, so the work stays in step with the text.
    for joint in skeleton
        .channels
        .iter()
        .map(|channel| usize::from(channel.joint))
    {
        pose[joint].rotation = DQuat::IDENTITY;
    }
    let mut words = row.split_ascii_whitespace();
    for channel in &skeleton.channels {
        let word = words
            .next()
            .ok_or_else(|| wrong_value_count(scanner, skeleton, row))?;
        let value = scanner.parse(word)?;
        let (joint, axis) = (
            &mut pose[usize::from(channel.joint)],
            usize::from(channel.axis),
        );
        match channel.property {
            Property::Position => joint.translation[axis] = value,
            Property::Scale => joint.scale[axis] = value,
            Property::Rotation => {
                let mut turn = [0.0; 4];
                (turn[axis], turn[3]) = libm::sincos(value.to_radians() / 2.0);
                joint.rotation *= DQuat::from_array(turn);
            }
        }
    }
    match words.next() {
        Some(_) => Err(wrong_value_count(scanner, skeleton, row)),
        None => Ok(()),
    }
}
