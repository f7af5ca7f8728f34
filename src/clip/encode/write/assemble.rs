//! Putting a clip's parts together, in the order that `Layout::read` takes them apart.

use super::fields::{write_bitmap, write_floats};
use super::holds::{cut_samples, stepped_tracks, write_cuts};
use crate::clip::FORMAT_VERSION;
use crate::clip::encode::classify::{Scheme, short_parameter};
use crate::clip::encode::job::Job;
use crate::clip::format::codes::power_of_two;
use crate::clip::format::{
    ByPart, CHECKSUM_BYTES, Header, Kind, Kinds, Layout, Markers, NO_PARENT, OVERREAD, Section,
    Travel, rest_pose_hash, write_names,
};
use crate::clip::math::algebra::Vec3;
use crate::clip::measure::surface::Shell;
use crate::{Buffer, Error, Transform};

/// The part of a clip that holds the scalar tracks.
pub(in crate::clip::encode) struct ScalarPart {
    pub bytes: Buffer<u8>,
    /// How many of the bytes come after the stream.
    pub after_stream: usize,
}

pub(in crate::clip::encode) fn assemble(
    job: &Job,
    scheme: &Scheme,
    joint_stream: &[u8],
    scalars: &ScalarPart,
) -> Result<Buffer<u8>, Error> {
    let cuts = cut_samples(job, scheme)?;
    let header = header(job, scheme, !cuts.is_empty());
    let mut tail = Buffer::new(job.allocator);
    for kind in Layout::TAIL_CONSTANTS {
        write_constants(&mut tail, scheme, kind)?;
    }
    write_sections(&mut tail, job, &header)?;
    let raw_tracks = Layout::RAW
        .into_iter()
        .flat_map(|kind| scheme.of_kind(kind).map(move |(joint, _)| (kind, joint)));
    let raw_tracks = Buffer::collect(job.allocator, raw_tracks)?;
    let raw_bytes = job.samples()
        * raw_tracks
            .iter()
            .map(|(kind, _)| kind.value_bytes())
            .sum::<usize>();
    let padding =
        OVERREAD.saturating_sub(scalars.after_stream + raw_bytes + tail.len() + CHECKSUM_BYTES);

    let mut out = Buffer::new(job.allocator);
    write_front(&mut out, job, scheme, &header, &cuts)?;
    out.reserve_exact(
        joint_stream.len()
            + scalars.bytes.len()
            + raw_bytes
            + tail.len()
            + padding
            + CHECKSUM_BYTES,
    )?;
    out.extend_from_slice(joint_stream)?;
    out.extend_from_slice(&scalars.bytes)?;
    for sample in 0..job.samples() {
        for &(kind, joint) in raw_tracks.iter() {
            write_floats(&mut out, track_of(job.raw.transform(sample, joint), kind))?;
        }
    }
    out.extend_from_slice(&tail)?;
    out.resize(out.len() + padding, 0)?;
    Header::seal(&mut out)?;
    Ok(out)
}

fn header(job: &Job, scheme: &Scheme, cuts: bool) -> Header {
    let (options, joints) = (&job.options, 0..job.joints());
    let kinds = scheme
        .joints
        .iter()
        .flat_map(|joint| joint.kinds.0)
        .flatten();
    Header {
        version: FORMAT_VERSION,
        sample_rate: job.raw.sample_rate,
        samples: job.samples() as u32,
        joints: job.joints() as u16,
        scalars: job.raw.scalar_count as u16,
        precision: joints
            .clone()
            .map(|joint| job.given_precision(joint))
            .reduce(f32::min)
            .unwrap_or(options.precision),
        shell_distance: joints
            .map(|joint| job.shell(joint).distance())
            .reduce(f32::max)
            .unwrap_or(options.shell_distance),
        unit: options.meters_per_unit.unwrap_or(0.0),
        rest_pose: options.rest_pose.map(rest_pose_hash),
        looping: options.looping,
        scale_composition: options.scale_composition,
        additive: job.raw.additive,
        wide_references: scheme.wide_references,
        stepped: stepped_tracks(job, scheme).any(|stepped| stepped),
        bone_axis: scheme.shorts.bone_axis,
        short_exponent: scheme.shorts.exponent,
        channel_exponent: scheme.channel_exponent,
        kinds: Kinds(kinds.fold(0, |kinds, kind| kinds | 1 << kind as u16)),
        cuts,
        object_shell: job.raw.object_shell.is_some(),
        mesh: !job.raw.mesh_boxes.is_empty(),
        promise: job.raw.promise,
        between: job.raw.between,
    }
}

/// Everything before the joints' stream.
fn write_front(
    out: &mut Buffer<u8>,
    job: &Job,
    scheme: &Scheme,
    header: &Header,
    cuts: &[u32],
) -> Result<(), Error> {
    header.write(out)?;
    for kind in Kind::ALL
        .into_iter()
        .filter(|&kind| header.kinds.contains(kind))
    {
        write_bitmap(
            out,
            scheme
                .joints
                .iter()
                .map(|joint| joint.kinds[kind.part()] == Some(kind)),
        )?;
    }
    if header.stepped {
        write_bitmap(out, stepped_tracks(job, scheme))?;
    }
    if header.cuts {
        write_cuts(out, job, scheme, cuts)?;
    }
    let tracks = |kinds: &'static [Kind]| {
        kinds
            .iter()
            .flat_map(|&kind| scheme.of_kind(kind))
            .map(|(_, joint)| joint)
    };
    let moving = &[
        Kind::RotationHinge,
        Kind::RotationFramed,
        Kind::RotationFree,
    ];
    write_parameters(
        out,
        tracks(&[Kind::RotationShort]).map(|joint| joint.reference),
        false,
    )?;
    write_parameters(
        out,
        tracks(moving).map(|joint| joint.reference),
        scheme.wide_references,
    )?;
    write_parameters(
        out,
        tracks(&moving[..2]).map(|joint| joint.basis),
        scheme.wide_references,
    )?;
    write_constants(out, scheme, Kind::TranslationMoving)?;
    write_constants(out, scheme, Kind::ScaleMoving)
}

fn write_parameters(
    out: &mut Buffer<u8>,
    tracks: impl Iterator<Item = Vec3<f32>> + Clone,
    wide: bool,
) -> Result<(), Error> {
    let mut values =
        (0..3).flat_map(|axis| tracks.clone().map(move |parameters| parameters.0[axis]));
    values.try_for_each(|value| match wide {
        true => write_floats(out, &[value]),
        false => out.extend_from_slice(&short_parameter(value).to_le_bytes()),
    })
}

fn write_constants(out: &mut Buffer<u8>, scheme: &Scheme, kind: Kind) -> Result<(), Error> {
    let step = power_of_two(scheme.shorts.exponent);
    for (_, joint) in scheme.of_kind(kind) {
        let values = track_of(&joint.value, kind);
        let shorts = match kind {
            Kind::TranslationAlong => &values[scheme.shorts.bone_axis.into()..][..1],
            Kind::TranslationShort => values,
            _ => {
                write_floats(out, values)?;
                continue;
            }
        };
        shorts
            .iter()
            .try_for_each(|value| out.extend_from_slice(&((value / step) as i16).to_le_bytes()))?;
    }
    Ok(())
}

fn track_of(transform: &Transform, kind: Kind) -> &[f32] {
    ByPart([
        &transform.rotation[..],
        &transform.translation,
        &transform.scale,
    ])[kind.part()]
}

fn write_sections(out: &mut Buffer<u8>, job: &Job, header: &Header) -> Result<(), Error> {
    let raw = &job.raw;
    if job.options.store_parents {
        let mut parents = raw
            .parents
            .iter()
            .map(|&parent| u16::try_from(parent).unwrap_or(NO_PARENT));
        Section::Parents.write(out, |out| {
            parents.try_for_each(|parent| out.extend_from_slice(&parent.to_le_bytes()))
        })?;
    }
    let clip_name: &[&str] = if raw.name.is_empty() {
        &[]
    } else {
        &[raw.name]
    };
    let names = [
        (Section::ClipName, clip_name),
        (Section::JointNames, raw.joint_names),
        (Section::ScalarNames, raw.scalar_names),
    ];
    for (section, names) in names.into_iter().filter(|(_, names)| !names.is_empty()) {
        section.write(out, |out| write_names(out, names.iter().copied()))?;
    }
    let mut tolerances =
        (0..job.joints()).map(|joint| [job.given_precision(joint), job.shell(joint).distance()]);
    if tolerances
        .clone()
        .any(|pair| pair != [header.precision, header.shell_distance])
    {
        Section::Tolerances.write(out, |out| {
            tolerances.try_for_each(|pair| write_floats(out, &pair))
        })?;
    }
    let named = (0..job.joints()).map(|joint| matches!(job.shell(joint), Shell::Named(_)));
    if (header.object_shell || header.mesh) && named.clone().any(|is_named| is_named) {
        Section::NamedShells.write(out, |out| write_bitmap(out, named))?;
    }
    if let Some(axes) = raw.axes {
        Section::Axes.write(out, |out| out.extend_from_slice(&axes.to_bytes()))?;
    }
    if !raw.loop_end.is_empty() && raw.additive.is_none() {
        Section::Travel.write(out, |out| Travel::write(out, raw.pose(0), raw.loop_end))?;
    }
    if !raw.markers.is_empty() {
        let duration = raw.duration(header.looping);
        Section::Markers.write(out, |out| Markers::write(out, raw.markers, duration))?;
    }
    Ok(())
}
