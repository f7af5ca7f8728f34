//! The `MOTION` section: a header, and then a row of values for each frame.

use super::frames::Frames;
use super::hierarchy::Skeleton;
use super::scanner::{LINE_ENDS, Scanner};
use crate::Error;
use crate::import::error::Warnings;
use crate::import::keys::Keys;
use crate::import::take::{Place, Take};
use crate::import::{ImportError, Options, limits, rate, text};

struct Header {
    frame_count: usize,
    /// Where the count stands.
    line: usize,
    /// `None` for a frame time of zero.
    frame_rate: Option<f64>,
    rate_line: usize,
}

pub(super) fn read(
    scanner: &mut Scanner,
    skeleton: &Skeleton,
    name: &str,
    options: &Options,
) -> Result<Take, ImportError> {
    let header = read_header(scanner)?;
    let mut warnings = Warnings::default();
    let frame_count = count_frames(scanner, skeleton, &header, &mut warnings)?;
    let rate = frame_rate(&header, frame_count, options, &mut warnings)?;
    let frames = read_frames(scanner, skeleton, frame_count, rate, &mut warnings)?;
    let mut keys = Keys::default();
    keys.add((0..frame_count).map(|frame| frame as f64 / rate))?;
    Ok(Take {
        name: name.to_owned(),
        place: Place::Line(header.line),
        start: 0.0,
        end: (frame_count - 1) as f64 / rate,
        keys: keys.finish(),
        stated_rate: Some(rate),
        fallback_rate: None,
        least_rate: 0.0,
        never_overshoots: true,
        warnings: warnings.sentences(),
        curves: Box::new(frames),
    })
}

fn read_header(scanner: &mut Scanner) -> Result<Header, ImportError> {
    scanner.expect("Frames")?;
    scanner.accept(":");
    let frame_count = limits::SAMPLES.check(scanner.count("frames")?);
    let frame_count = frame_count.map_err(|error| scanner.here(error))?;
    let line = scanner.line_of(scanner.last());

    if !(scanner.accept("FrameTime") || (scanner.accept("Frame") && scanner.accept("Time"))) {
        scanner.word();
        return Err(scanner.unexpected("Frame Time"));
    }
    scanner.accept(":");
    let seconds = scanner.number()?;
    let frame_rate = (seconds != 0.0).then(|| rate::from_frame_time(seconds));
    if frame_rate.is_some_and(|rate| !((rate as f32).is_normal() && rate > 0.0)) {
        return Err(scanner.unexpected("a frame time above zero"));
    }
    Ok(Header {
        frame_count,
        line,
        frame_rate,
        rate_line: scanner.line_of(scanner.last()),
    })
}

fn frame_rate(
    header: &Header,
    frame_count: usize,
    options: &Options,
    warnings: &mut Warnings,
) -> Result<f64, ImportError> {
    match (header.frame_rate, options.sample_rate) {
        (Some(rate), _) => Ok(rate),
        // A lone pose is often saved with a frame time of zero.
        (None, _) if frame_count == 1 => Ok(rate::DEFAULT),
        (None, Some(rate)) => {
            let cause = || format!("line {}: the frame time is 0", header.rate_line);
            warnings.add(cause, "each frame is taken as one sample at the given rate");
            Ok(rate)
        }
        (None, None) => {
            let message = "the frame time is 0, so give the sample rate to read the frames at";
            Err(ImportError::invalid(message).at_line(header.rate_line))
        }
    }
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

/// The number of rows, which counts for more than the header's word.
fn count_frames(
    scanner: &Scanner,
    skeleton: &Skeleton,
    header: &Header,
    warnings: &mut Warnings,
) -> Result<usize, ImportError> {
    let at_count = |error: ImportError| error.at_line(header.line);
    let (claimed, channels) = (header.frame_count, skeleton.channels.len());
    let found = limits::SAMPLES.check(rows(scanner).count() as u64);
    let found = found.map_err(at_count)?;
    let disagreement = || format!("the header says {claimed} frames, but the file has {found}");
    if found == 0 && claimed > 0 && channels > 0 {
        return Err(at_count(ImportError::invalid(disagreement())));
    }
    if found == 0 || channels == 0 {
        let message = "the file holds no animation: it has no frames or no channels";
        return Err(at_count(ImportError::new(Error::NoAnimation, message)));
    }
    // A value takes a digit and a separator at least. Where the text is too short for that, a row
    // is at fault, and it is found before memory is set aside. So are frames that share a row.
    let fits = 2 * found as u64 * channels as u64 <= scanner.rest().len() as u64;
    if !fits || found < claimed {
        let is_faulty = |row: &&str| {
            let values = row.split_ascii_whitespace().count();
            values < channels || (found < claimed && values >= 2 * channels)
        };
        if let Some(row) = rows(scanner).find(is_faulty) {
            return Err(wrong_value_count(scanner, skeleton, row));
        }
    }
    if found != claimed {
        let cause = || format!("line {}: {}", header.line, disagreement());
        warnings.add(cause, "those are read");
    }
    Ok(found)
}

fn read_frames(
    scanner: &mut Scanner,
    skeleton: &Skeleton,
    frame_count: usize,
    rate: f64,
    warnings: &mut Warnings,
) -> Result<Frames, ImportError> {
    let channels = skeleton.channels.len();
    let mut frames = Frames {
        rate,
        channels: skeleton.channels.clone(),
        values: limits::with_room(frame_count * channels)?,
        lines: limits::with_room(frame_count)?,
    };
    let rest = scanner.rest();
    let (mut line, mut counted) = (scanner.line_of(rest), 0);
    for row in rows(scanner) {
        let start = row.as_ptr().addr() - rest.as_ptr().addr();
        line += text::last_line(&rest.as_bytes()[counted..start]) - 1;
        counted = start + row.len();
        frames.lines.push(line as u32);

        let mut words = row.split_ascii_whitespace();
        for _ in 0..channels {
            let word = words.next();
            let word = word.ok_or_else(|| wrong_value_count(scanner, skeleton, row))?;
            frames.values.push(scanner.parse(word)?);
        }
        if words.next().is_some() {
            let cause = || wrong_value_count(scanner, skeleton, row).to_string();
            warnings.add(cause, "the spare values at its end are left out");
        }
    }
    Ok(frames)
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
