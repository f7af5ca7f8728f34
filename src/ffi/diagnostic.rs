//! Diagnostics.

use super::boundary::catch;
use super::c_types::c_char;
use super::sized::{Growable, Report};
use super::{BXB_OK, bxb_status};
use crate::Error;
use std::fmt::{self, Display, Write};

/// Why and where a call failed. Set `size` first. It is filled in on success too.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bxb_diagnostic {
    /// Your `sizeof(bxb_diagnostic)`.
    pub size: u32,
    /// What the call returned.
    pub status: bxb_status,
    /// The joint at fault, or -1.
    pub joint: i32,
    /// The scalar track at fault, or -1.
    pub scalar: i32,
    /// The sample at fault, or -1.
    pub sample: i64,
    /// The line of a text file at fault, counted from 1, or -1.
    pub line: i64,
    /// A NUL-terminated sentence for a person, cut to fit. Empty on success.
    pub message: [c_char; 512],
}

// SAFETY: `repr(C)`, starts with its size, and holds only integers.
unsafe impl Growable for bxb_diagnostic {}

/// An error that can fill in a diagnostic.
pub(super) trait Diagnose: Display + From<Error> {
    /// Sets the status and whichever places are known.
    fn locate(&self, diagnostic: &mut bxb_diagnostic);
}

impl Diagnose for Error {
    fn locate(&self, diagnostic: &mut bxb_diagnostic) {
        diagnostic.status = *self as bxb_status;
    }
}

/// The body of a function that takes a diagnostic.
///
/// # Safety
/// `diagnostic` must be null or valid for as many bytes as its size field says.
pub(super) unsafe fn diagnosed<E: Diagnose>(
    diagnostic: *mut bxb_diagnostic,
    call: impl FnOnce() -> Result<(), E>,
) -> bxb_status {
    // SAFETY: the caller's contract.
    let report = match unsafe { Report::optional(diagnostic) } {
        Ok(report) => report,
        Err(error) => return error as bxb_status,
    };
    let result = catch(call);
    if report.is_none() && result.is_ok() {
        return BXB_OK;
    }
    let mut account = bxb_diagnostic {
        size: 0,
        status: BXB_OK,
        joint: -1,
        scalar: -1,
        sample: -1,
        line: -1,
        message: [0; 512],
    };
    if let Err(error) = result {
        error.locate(&mut account);
        write_sentence(&mut account.message, error);
    }
    if let Some(report) = report {
        report.write(&account);
    }
    account.status
}

/// Writes into zeroed room. A sentence that does not fit stays cut.
pub(super) fn write_sentence(room: &mut [c_char], sentence: impl Display) {
    let _ = write!(Message(room), "{sentence}");
}

/// The unwritten part of a zeroed message. It takes whole characters and keeps a final NUL.
struct Message<'a>(&'a mut [c_char]);

impl Write for Message<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.0.len() - 1);
        let (written, rest) = std::mem::take(&mut self.0).split_at_mut(fitting);
        for (slot, byte) in written.iter_mut().zip(text.bytes()) {
            *slot = byte as c_char;
        }
        self.0 = rest;
        if fitting < text.len() {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}
