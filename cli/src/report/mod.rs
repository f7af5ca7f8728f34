//! How `compress` and `verify` end: a table or JSON, and an HTML page that needs no other file.

mod heat_map;
mod html;
mod skeleton;

use crate::discover::has_ending;
use crate::length::rounded;
use crate::listing::{self, Listing};
use crate::output::{Existing, Problems, grouped, write_file};
use crate::stored;
use crate::subject::Subject;
use crate::summary::Summary;
use anyhow::Result;
use boxbone::clip::{self, Clip, Promise};
use html::Text;
use serde_json::Value;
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

    /// `json` has the members besides the clips and the problems, and `notes` follow the table.
    /// Returns whether the command succeeded, which it has not if a clip is outside its bound.
    pub fn finish(
        &self,
        mut json: Value,
        listings: &[Listing],
        notes: &str,
        mut problems: Problems,
    ) -> Result<bool> {
        listing::fail_misses(listings, &mut problems);
        if self.strict {
            problems.fail_warnings();
        }
        if let Some(path) = &self.report {
            let page = page(listings, &problems);
            problems.check(path, write_file(path, page.as_bytes(), Existing::Replace));
        }
        json["clips"] = listings.iter().map(Listing::json).collect();
        problems.finish(self.json.then_some(json), || {
            listing::table(listings) + notes
        })
    }
}

fn page(listings: &[Listing], problems: &Problems) -> String {
    let totals = if listings.is_empty() {
        "No clips".to_owned()
    } else {
        listing::totals(listings)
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
    if listings.len() > 1 {
        body += &overview(listings);
    }
    for (index, listing) in listings.iter().enumerate() {
        body += &format!(
            "<section id=\"clip-{index}\">\n<h2>{}</h2>\n<p>From {}: {}.</p>\n",
            Text(&listing.clip),
            Text(&listing.source),
            listing.counts,
        );
        if let Some(note) = &listing.raised_rate {
            body += &format!("<p class=\"note\">For this clip, {}.</p>\n", Text(note));
        }
        body += &format!("{}</section>\n", listing.page);
    }
    html::document(&body)
}

fn overview(listings: &[Listing]) -> String {
    let rows = listings.iter().enumerate().map(|(index, listing)| {
        let [clip, cells @ ..] = listing.row().map(Text);
        let class = match listing.miss.is_none() {
            true => "",
            false => " class=\"error\"",
        };
        let cells = cells.map(|cell| format!("<td>{cell}")).concat();
        format!("<tr{class}><td><a href=\"#clip-{index}\">{clip}</a>{cells}\n")
    });
    let headings = listing::HEADINGS.map(|it| format!("<th>{}", it.trim_start_matches('>')));
    let headings = headings.concat();
    format!(
        "<table>\n<tr>{headings}\n{}</table>\n",
        rows.collect::<String>()
    )
}

/// One clip's part of the page, below its heading. It names no path.
pub fn clip_page(summary: &Summary, clip: &Clip, subject: &Subject) -> Result<String> {
    let (info, error) = (&summary.info, &summary.fidelity.at_samples);
    let (class, verdict) = match (summary.fidelity.is_within(), summary.fidelity.promise) {
        (true, Promise::AnyTime) => ("pass", "Within the bound at any time"),
        (true, _) => ("pass", "Within the precision at every sample"),
        (false, _) => ("error", "Outside the bound"),
    };
    let mut page = format!("<p class=\"{class}\"><b>{verdict}.</b>");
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
