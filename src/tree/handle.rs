//! The tree itself: one of the two layouts, its margin and its kept pairs.

use super::{
    bad_row::{BadRow, check_rows},
    binary::{Binary, Rule},
    bodies::Records,
    copy::CopyFrom,
    geometry::Margin,
    nodes::Bvh,
    options::{Layout, Options},
    pairs::KeptPairs,
    usage::Usage,
    wide::{Upkeep, Wide},
};
use crate::{Allocator, Error, SimdLevel, simd::Backend};

/// A set of boxes, each with an id, user data and a filter, that can be searched quickly.
pub struct Tree {
    pub(super) bvh: AnyBvh,
    pub(super) margin: Margin,
    pub(super) kept: KeptPairs,
    pub(super) bad_row: BadRow,
    pub(super) usage: Usage,
}

#[allow(
    clippy::large_enum_variant,
    reason = "there is one for each tree, and every call reads it"
)]
pub(super) enum AnyBvh {
    Wide(Bvh<Wide>),
    Binary(Bvh<Binary>),
}

/// Compiles the body for each layout, and runs the one in use.
macro_rules! on_layout {
    ($any:expr, |$bvh:ident| $body:expr) => {
        match $any {
            $crate::tree::handle::AnyBvh::Wide($bvh) => $body,
            $crate::tree::handle::AnyBvh::Binary($bvh) => $body,
        }
    };
}
pub(super) use on_layout;

impl Tree {
    /// An empty tree.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let margin = Margin::new(options.margin)?;
        let (backend, allocator) = (Backend::new(options.simd)?, options.allocator);
        let binary =
            |rule| Bvh::new(backend, options.job_system, allocator, rule).map(AnyBvh::Binary);
        let bvh = match options.layout {
            Layout::Wide => AnyBvh::Wide(Bvh::new(
                backend,
                options.job_system,
                allocator,
                Upkeep::new(allocator),
            )?),
            Layout::BinaryVolume => binary(Rule::Volume)?,
            Layout::BinaryHeight => binary(Rule::Height)?,
        };
        Ok(Self {
            bvh,
            margin,
            kept: KeptPairs::new(allocator),
            bad_row: BadRow::new(),
            usage: Usage::default(),
        })
    }

    /// A copy on the same allocator and job system, with the same ids, which behaves the same from
    /// here on.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut copy = Self::new(&self.options())?;
        copy.copy_from(self).map(|()| copy)
    }

    /// Becomes what [`Self::try_clone`] of `source` would be, but keeps its own allocator, SIMD
    /// level and job system. It needs memory only if it lacks room, or if only one of the two is wide.
    pub fn copy_from(&mut self, source: &Self) -> Result<(), Error> {
        fn copy<T: CopyFrom>(target: &mut T, source: &T) -> Result<(), Error> {
            target.reserve_to_copy(source)?;
            target.copy_reserved(source);
            Ok(())
        }

        self.kept.reserve_to_copy(&source.kept)?;
        match (&mut self.bvh, &source.bvh) {
            (AnyBvh::Wide(target), AnyBvh::Wide(source)) => copy(target, source)?,
            (AnyBvh::Binary(target), AnyBvh::Binary(source)) => copy(target, source)?,
            _ => {
                let mut fresh = Self::new(&Options {
                    layout: source.layout(),
                    ..self.options()
                })?;
                fresh.usage.reserved = self.usage.reserved;
                return fresh.copy_from(source).map(|()| *self = fresh);
            }
        }
        self.kept.copy_reserved(&source.kept);
        self.margin = source.margin;
        // A tree that is kept for rollback takes no steps of its own.
        self.count_step();
        Ok(())
    }

    /// The row at fault in the last batch, if that failed because of one row. Where several threads
    /// search in batches at once, the last batch may be another thread's.
    pub fn bad_row(&self) -> Option<usize> {
        self.bad_row.get()
    }

    #[inline(always)]
    pub(crate) fn forget_bad_row(&self) {
        let _ = self.bad_row.note(Ok(()));
    }

    /// Checks each row of a batch that the C ABI reads itself, and remembers a bad one.
    pub(crate) fn check_each_row<T>(
        &self,
        rows: &[T],
        check: impl Fn(&T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.bad_row.note(check_rows(rows, check))
    }

    pub(super) fn options(&self) -> Options {
        Options {
            layout: self.layout(),
            margin: self.margin(),
            simd: Some(self.simd()),
            allocator: self.allocator(),
            job_system: on_layout!(&self.bvh, |bvh| bvh.jobs),
        }
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.records().live()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The shape of the nodes.
    pub fn layout(&self) -> Layout {
        match &self.bvh {
            AnyBvh::Wide(_) => Layout::Wide,
            AnyBvh::Binary(binary) if binary.state == Rule::Volume => Layout::BinaryVolume,
            AnyBvh::Binary(_) => Layout::BinaryHeight,
        }
    }

    /// How far each stored box reaches past the box that was given.
    pub fn margin(&self) -> f32 {
        self.margin.width()
    }

    /// The instruction set in use.
    pub fn simd(&self) -> SimdLevel {
        self.backend().level()
    }

    /// Where the tree's memory comes from.
    pub fn allocator(&self) -> Allocator {
        on_layout!(&self.bvh, |bvh| bvh.allocator())
    }

    pub(super) fn backend(&self) -> Backend {
        on_layout!(&self.bvh, |bvh| bvh.backend)
    }

    #[inline(always)]
    pub(super) fn records(&self) -> &Records {
        on_layout!(&self.bvh, |bvh| &bvh.records)
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Tree")
            .field("layout", &self.layout())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
