//! The fixed fields at the start of a clip.

use super::codes::EXPONENTS;
use super::reader::{Reader, intact};
use super::{CHECKSUM_BYTES, FORMAT_VERSION, Kind, Kinds, MAX_SAMPLES};
use crate::clip::error::require;
use crate::clip::{Additive, ClipError, Looping, Promise, ScaleComposition};
use crate::{Buffer, Error};

const MAGIC: [u8; 4] = *b"BXBC";
const LENGTH_AT: usize = 8;

const WRAP: u16 = 1;
const SEPARATE_SCALE: u16 = 1 << 1;
const ADDITIVE_SHIFT: u16 = 2;
const REST_POSE: u16 = 1 << 4;
const WIDE_REFERENCES: u16 = 1 << 5;
const STEPPED: u16 = 1 << 6;
const BONE_AXIS_SHIFT: u16 = 7;
const CUTS: u16 = 1 << 9;
const OBJECT_SHELL: u16 = 1 << 10;
const MESH: u16 = 1 << 11;
const ANY_TIME: u16 = 1 << 12;
const BETWEEN: u16 = 1 << 13;
/// How many flags each version has.
const FLAG_BITS: [u16; FORMAT_VERSION as usize] = [9, 14];

const ADDITIVE_MODES: [Option<Additive>; 4] = [
    None,
    Some(Additive::Relative),
    Some(Additive::MultipliedScale),
    Some(Additive::OnePlusScale),
];

#[derive(Clone, Copy, Debug)]
pub(in crate::clip) struct Header {
    pub version: u16,
    pub sample_rate: f64,
    pub samples: u32,
    pub joints: u16,
    pub scalars: u16,
    pub precision: f32,
    pub shell_distance: f32,
    /// Metres in one unit of length, or 0 when unknown.
    pub unit: f32,
    /// The hash of the rest pose that supplies the defaults.
    pub rest_pose: Option<u32>,
    pub looping: Looping,
    pub scale_composition: ScaleComposition,
    pub additive: Option<Additive>,
    /// References and bases are floats, not 16-bit values.
    pub wide_references: bool,
    /// The bitmap of stepped tracks is present.
    pub stepped: bool,
    /// The axis of [`Kind::TranslationAlong`].
    pub bone_axis: u8,
    /// 16-bit translations count in 2 to this power.
    pub short_exponent: i8,
    /// Translation channels count in 2 to this power.
    pub channel_exponent: i8,
    /// The kinds that have a bitmap.
    pub kinds: Kinds,
    /// The table of cuts is present.
    pub cuts: bool,
    /// The shell distance is in object space, for each joint that has no named one.
    pub object_shell: bool,
    /// The bound covers the source's mesh, on each joint that has no named shell.
    pub mesh: bool,
    pub promise: Promise,
    /// The bound between samples, when it is not ten precisions.
    pub between: Option<f32>,
}

impl Header {
    /// Checks the magic number, version, length and checksum, and cuts `bytes` to that length.
    pub fn delimit(bytes: &[u8], verify_checksum: bool) -> Result<&[u8], ClipError> {
        intact(
            bytes.iter().zip(MAGIC).all(|(&a, b)| a == b),
            "this is not a Boxbone clip",
        )?;
        intact(bytes.len() >= LENGTH_AT + 4, "the clip is cut off")?;
        let mut reader = Reader {
            bytes: &bytes[..LENGTH_AT + 4],
            at: MAGIC.len(),
        };
        let (version, _flags, length) = (reader.u16()?, reader.u16()?, reader.u32()? as usize);
        require(
            version <= FORMAT_VERSION,
            Error::NewerFormat,
            "the clip's format is newer than this library",
        )?;
        intact(
            version > 0 && length >= reader.at + CHECKSUM_BYTES,
            "the clip's header is damaged",
        )?;
        intact(length <= bytes.len(), "the clip is cut off")?;
        let (body, checksum) = bytes[..length].split_at(length - CHECKSUM_BYTES);
        intact(
            !verify_checksum || crc32fast::hash(body).to_le_bytes() == checksum,
            "the clip is damaged: its checksum does not match",
        )?;
        Ok(&bytes[..length])
    }

    /// Reads from the start of bytes that [`Self::delimit`] returned.
    pub(super) fn read(reader: &mut Reader) -> Result<Self, ClipError> {
        reader.take(MAGIC.len())?;
        let version = reader.u16()?;
        let (flags, _length, samples) = (reader.u16()?, reader.u32()?, reader.u32()?);
        let sample_rate = f64::from_le_bytes(reader.array()?);
        let (joints, scalars) = (reader.u16()?, reader.u16()?);
        let (precision, shell_distance, unit) = (reader.f32()?, reader.f32()?, reader.f32()?);
        let [short_exponent, channel_exponent] = reader.array()?.map(u8::cast_signed);
        let kinds = Kinds(reader.u16()?);
        let bone_axis = (flags >> BONE_AXIS_SHIFT & 3) as u8;

        let understood =
            flags >> FLAG_BITS[usize::from(version) - 1] == 0 && kinds.0 >> Kind::COUNT == 0;
        require(
            understood,
            Error::NewerFormat,
            "the clip uses a feature that is newer than this library",
        )?;
        let has_tracks = joints > 0 || scalars > 0;
        intact(
            (usize::from(has_tracks)..=MAX_SAMPLES).contains(&(samples as usize))
                && is_sample_rate(sample_rate)
                && is_tolerance(precision)
                && is_tolerance(shell_distance)
                && (unit == 0.0 || is_tolerance(unit))
                && EXPONENTS.contains(&short_exponent)
                && EXPONENTS.contains(&channel_exponent)
                && bone_axis < 3,
            "a field of the clip's header is out of range",
        )?;
        let has = |flag: u16| flags & flag != 0;
        let rest_pose = has(REST_POSE).then(|| reader.u32()).transpose()?;
        let between = has(BETWEEN).then(|| reader.f32()).transpose()?;
        intact(
            between.is_none_or(|distance| has(ANY_TIME) && is_tolerance(distance)),
            "a field of the clip's header is out of range",
        )?;
        Ok(Self {
            version,
            sample_rate,
            samples,
            joints,
            scalars,
            precision,
            shell_distance,
            unit,
            rest_pose,
            looping: if has(WRAP) {
                Looping::Wrap
            } else {
                Looping::Clamp
            },
            scale_composition: if has(SEPARATE_SCALE) {
                ScaleComposition::Separate
            } else {
                ScaleComposition::Matrix
            },
            additive: ADDITIVE_MODES[usize::from(flags >> ADDITIVE_SHIFT & 3)],
            wide_references: has(WIDE_REFERENCES),
            stepped: has(STEPPED),
            bone_axis,
            short_exponent,
            channel_exponent,
            kinds,
            cuts: has(CUTS),
            object_shell: has(OBJECT_SHELL),
            mesh: has(MESH),
            promise: if has(ANY_TIME) {
                Promise::AnyTime
            } else {
                Promise::Samples
            },
            between,
        })
    }

    /// Starts a clip, which [`Self::seal`] ends.
    pub fn write(&self, out: &mut Buffer<u8>) -> Result<(), Error> {
        let flag = |flag: u16, set: bool| if set { flag } else { 0 };
        let additive = ADDITIVE_MODES
            .iter()
            .position(|&mode| mode == self.additive)
            .unwrap_or(0);
        let flags = flag(WRAP, self.looping == Looping::Wrap)
            | flag(
                SEPARATE_SCALE,
                self.scale_composition == ScaleComposition::Separate,
            )
            | (additive as u16) << ADDITIVE_SHIFT
            | flag(REST_POSE, self.rest_pose.is_some())
            | flag(WIDE_REFERENCES, self.wide_references)
            | flag(STEPPED, self.stepped)
            | u16::from(self.bone_axis) << BONE_AXIS_SHIFT
            | flag(CUTS, self.cuts)
            | flag(OBJECT_SHELL, self.object_shell)
            | flag(MESH, self.mesh)
            | flag(ANY_TIME, self.promise == Promise::AnyTime)
            | flag(BETWEEN, self.between.is_some());
        let between = self.between.map(f32::to_le_bytes);
        let rest_pose = self.rest_pose.map(u32::to_le_bytes);
        let fields: [&[u8]; 15] = [
            &MAGIC,
            &self.version.to_le_bytes(),
            &flags.to_le_bytes(),
            &[0; 4],
            &self.samples.to_le_bytes(),
            &self.sample_rate.to_le_bytes(),
            &self.joints.to_le_bytes(),
            &self.scalars.to_le_bytes(),
            &self.precision.to_le_bytes(),
            &self.shell_distance.to_le_bytes(),
            &self.unit.to_le_bytes(),
            &[
                self.short_exponent.cast_unsigned(),
                self.channel_exponent.cast_unsigned(),
            ],
            &self.kinds.0.to_le_bytes(),
            rest_pose.as_slice().as_flattened(),
            between.as_slice().as_flattened(),
        ];
        fields
            .into_iter()
            .try_for_each(|field| out.extend_from_slice(field))
    }

    /// Fills in the length and appends the checksum.
    pub fn seal(out: &mut Buffer<u8>) -> Result<(), Error> {
        let length = u32::try_from(out.len() + CHECKSUM_BYTES).map_err(|_| Error::LimitExceeded)?;
        out[LENGTH_AT..][..4].copy_from_slice(&length.to_le_bytes());
        out.extend_from_slice(&crc32fast::hash(out).to_le_bytes())
    }

    /// Gives words to a failure in writing a clip, where only [`Self::seal`] has a limit.
    pub fn explain(error: Error) -> ClipError {
        match error {
            Error::LimitExceeded => {
                ClipError::new(error, "the compressed clip would take 4 GiB or more")
            }
            _ => error.into(),
        }
    }

    /// Whether rotations blend at a steady rate. In version 1 they follow a normalised line.
    #[inline(always)]
    pub fn is_steady(&self) -> bool {
        self.version > 1
    }

    /// The bytes of one parameter of a reference or a basis.
    #[inline(always)]
    pub fn reference_bytes(&self) -> usize {
        if self.wide_references { 4 } else { 2 }
    }
}

/// Whether `value` can be a precision or a shell distance. Subnormals cannot: a host that flushes
/// them would read zero.
pub(in crate::clip) fn is_tolerance(value: f32) -> bool {
    value.is_normal() && value > 0.0
}

/// The range keeps every duration and sample position finite.
pub(in crate::clip) fn is_sample_rate(rate: f64) -> bool {
    (1e-9..=1e9).contains(&rate)
}
