//! How `compress` and `verify` end: a table or JSON, and an HTML page that needs no other file.

mod heat_map;
mod html;
mod skeleton;

use crate::discover::has_ending;
use crate::length::rounded;
use crate::output::{Existing, Problems, grouped, write_file};
use crate::stored;
use crate::subject::Subject;
use crate::summary::{self, Summary};
use anyhow::Result;
use boxbone::clip::{self, Clip, Promise};
use html::Text;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct ResultArgs {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Make every warning an error. A clip with one is not written
    #[arg(long)]
    pub strict: bool,
    /// Also write a page that shows each clip's bytes and error
    #[arg(long, value_name = "FILE.html", value_parser = html_path)]
    report: Option<PathBuf>,
}

/// Insisting on the ending keeps a forgotten argument from overwriting a source.
fn html_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = Some(PathBuf::from(text)).filter(|path| has_ending(path, &["html", "htm"]));
    path.ok_or("the report's name must end in .html")
}

impl ResultArgs {
    pub fn wants_report(&self) -> bool {
        self.report.is_some()
    }

    /// `notes` follow the table. Returns whether the command succeeded, which it has not if a clip
    /// is outside its bound.
    pub fn finish(&self, summaries: &[Summary], notes: &str, problems: Problems) -> Result<bool> {
        self.finish_with(json!({}), summaries, notes, problems)
    }

    /// The same, with the members that the JSON has besides the clips and the problems.
    pub fn finish_with(
        &self,
        mut json: Value,
        summaries: &[Summary],
        notes: &str,
        mut problems: Problems,
    ) -> Result<bool> {
        summary::fail_misses(summaries, &mut problems);
        if self.strict {
            problems.fail_warnings();
        }
        if let Some(path) = &self.report {
            let page = page(summaries, &problems);
            problems.check(path, write_file(path, page.as_bytes(), Existing::Replace));
        }
        json["clips"] = summaries.iter().map(Summary::json).collect();
        problems.finish(self.json.then_some(json), || {
            summary::table(summaries) + notes
        })
    }
}

fn page(summaries: &[Summary], problems: &Problems) -> String {
    let totals = if summaries.is_empty() {
        "No clips".to_owned()
    } else {
        summary::totals(summaries)
    };
    let mut body = format!(
        "<h1>Boxbone report</h1>\n<p class=\"totals\">{}.</p>\n",
        Text(totals)
    );
    for (class, problems) in [("error", &problems.errors), ("warning", &problems.warnings)] {
        for problem in problems {
            body += &format!(
                "<p class=\"{class}\"><b>{class}:</b> {}</p>\n",
                Text(&problem.message)
            );
        }
    }
    if summaries.len() > 1 {
        body += &overview(summaries);
    }
    for (index, summary) in summaries.iter().enumerate() {
        body += &format!(
            "<section id=\"clip-{index}\">\n{}</section>\n",
            summary.page
        );
    }
    html::document(&body)
}

fn overview(summaries: &[Summary]) -> String {
    let rows = summaries.iter().enumerate().map(|(index, summary)| {
        let [clip, cells @ ..] = summary.row().map(Text);
        let class = match summary.fidelity.is_within() {
            true => "",
            false => " class=\"error\"",
        };
        let cells = cells.map(|cell| format!("<td>{cell}")).concat();
        format!("<tr{class}><td><a href=\"#clip-{index}\">{clip}</a>{cells}\n")
    });
    let headings = summary::HEADINGS.map(|it| format!("<th>{}", it.trim_start_matches('>')));
    let headings = headings.concat();
    format!(
        "<table>\n<tr>{headings}\n{}</table>\n",
        rows.collect::<String>()
    )
}

/// One clip's part of the page.
pub fn clip_page(summary: &Summary, clip: &Clip, subject: &Subject) -> Result<String> {
    let (info, error) = (&summary.info, &summary.fidelity.at_samples);
    let mut page = format!(
        "<h2>{}</h2>\n<p>From {}: {} joints and {} scalar tracks, {} samples at {} Hz.</p>\n",
        Text(summary.clip.display()),
        Text(summary.source.display()),
        info.joint_count,
        info.scalar_count,
        grouped(info.sample_count),
        rounded(info.sample_rate),
    );
    if let Some(note) = summary.raised_rate() {
        page += &format!("<p class=\"note\">For this clip, {}.</p>\n", Text(note));
    }
    let (class, verdict) = match (summary.fidelity.is_within(), summary.fidelity.promise) {
        (true, Promise::AnyTime) => ("pass", "Within the bound at any time"),
        (true, _) => ("pass", "Within the precision at every sample"),
        (false, _) => ("error", "Outside the bound"),
    };
    page += &format!("<p class=\"{class}\"><b>{verdict}.</b>");
    if let Some(worst) = summary.describe_worst() {
        let share = summary.share_of_bound();
        page += &format!(" It uses up to {share} of that: {}.", Text(worst));
    }
    let [at_samples, at_keys, between] = summary.errors();
    if let Some(joint) = &summary.joint {
        page += &format!(
            " The largest error at a sample is {at_samples}, at <q>{}</q> in sample {}.",
            Text(joint),
            error.sample
        );
    }
    if let Some(name) = subject.animation.scalar_names.get(error.scalar) {
        let value = rounded(error.max_scalar_error);
        page += &format!(
            " The largest scalar error is {value}, at <q>{}</q>.",
            Text(name)
        );
    }
    page += &format!(
        " Against the source's own curves, the error is up to {at_keys} at their keys, and \
         {between} between them."
    );
    page += &format!("</p>\n<h3>Bytes by section</h3>\n{}", byte_bars(clip));
    if info.joint_count > 0 {
        let mut errors = vec![0.0; subject.animation.poses.len()];
        clip::measure_error(clip, &subject.raw(), Some(&mut errors))?;
        page += &format!(
            "<h3>Error by joint and time</h3>\n{}",
            heat_map::draw(summary, clip, subject.animation, &errors)
        );
        page += &format!(
            "<h3>The skeleton at sample {}</h3>\n{}",
            error.sample,
            skeleton::draw(summary, clip, subject)?
        );
    }
    Ok(page)
}

fn byte_bars(clip: &Clip) -> String {
    let total = clip.bytes().len();
    let rows = stored::sections(clip)
        .into_iter()
        .filter(|part| part.bytes > 0)
        .map(|part| {
            let (label, bytes) = (part.label, grouped(part.bytes));
            let share = format!("{:.1}%", 100.0 * part.bytes as f64 / total as f64);
            format!(
                "<tr><td>{label}<td>{bytes}<td>{share}<td><div style=\"width:{share}\"></div>\n"
            )
        });
    let (rows, total) = (rows.collect::<String>(), grouped(total));
    format!("<table class=\"bytes\">\n{rows}<tr><th>total<th>{total}<th><th>\n</table>\n")
}
