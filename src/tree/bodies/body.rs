//! What the tree knows about each box.

use crate::{
    Aabb, Error,
    simd::Backend,
    tree::{
        bad_row::Refusal,
        geometry::{Strided, check_boxes, check_margins},
        jobs::JobSystem,
    },
};

/// Names a body. Zero is never an id, and a tree never gives out the same id twice.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u64);

impl Id {
    #[inline(always)]
    pub(crate) fn new(index: u32, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | u64::from(index))
    }

    /// A small number for indexing arrays of your own. No two living bodies share one, and a removed
    /// body's is reused once its end events are out. So it stays below about the most bodies that
    /// the tree has held at once.
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// Which bodies and queries see each other.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// The categories that this one belongs to.
    pub category: u64,
    /// The categories that this one sees.
    pub mask: u64,
}

impl Filter {
    /// In the first category, and seeing every category.
    pub const DEFAULT: Self = Self {
        category: 1,
        mask: u64::MAX,
    };
    pub(crate) const NOTHING: Self = Self {
        category: 0,
        mask: 0,
    };

    /// Whether each one's category has a bit in the other's mask.
    #[inline(always)]
    pub fn matches(self, other: Self) -> bool {
        (self.category & other.mask != 0) & (other.category & self.mask != 0)
    }

    /// Matches everything that either matches, which lets a node stand for its bodies.
    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            category: self.category | other.category,
            mask: self.mask | other.mask,
        }
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// A body that a query found.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hit {
    /// Its id.
    pub id: Id,
    /// Its user data.
    pub user_data: u64,
}

/// A body as the tree holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its id.
    pub id: Id,
    /// The caller's own value.
    pub user_data: u64,
    /// What it pairs with, and which filtered queries find it.
    pub filter: Filter,
    /// Bodies with the same group never pair, unless that is 0.
    pub group: u64,
    /// The stored box, margin included.
    pub bounds: Aabb,
    /// Static bodies never pair with each other.
    pub is_static: bool,
    /// Whether it was inserted or changed since the step was last committed.
    pub moved: bool,
}

/// The bodies of a batch. Each array after `boxes` is as long as it, or empty for the default.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NewBodies<'a> {
    /// One box for each body.
    pub boxes: Strided<'a, Aabb>,
    /// The default is 0.
    pub user_data: &'a [u64],
    /// The default is [`Filter::DEFAULT`].
    pub filters: &'a [Filter],
    /// The default is `false`.
    pub is_static: &'a [bool],
    /// Each is used for this box in place of the tree's margin, which is the default.
    pub margins: &'a [f32],
    /// The default is 0, which is no group.
    pub groups: &'a [u64],
}

impl<'a> NewBodies<'a> {
    /// Bodies with these boxes, and the defaults for the rest.
    pub fn new(boxes: impl Into<Strided<'a, Aabb>>) -> Self {
        Self {
            boxes: boxes.into(),
            user_data: &[],
            filters: &[],
            is_static: &[],
            margins: &[],
            groups: &[],
        }
    }

    #[inline(always)]
    pub(crate) fn check(
        &self,
        backend: Backend,
        jobs: JobSystem,
        id_count: usize,
    ) -> Result<(), Refusal> {
        let count = self.boxes.len();
        let optional = [
            self.user_data.len(),
            self.filters.len(),
            self.is_static.len(),
            self.margins.len(),
            self.groups.len(),
        ];
        if id_count != count || optional.iter().any(|&len| len != 0 && len != count) {
            return Err(Error::InvalidArgument.into());
        }
        check_boxes(backend, jobs, self.boxes)?;
        check_margins(self.margins)
    }
}
