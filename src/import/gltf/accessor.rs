//! Typed views of buffer data, checked once and then read in place.

use super::buffers::{Buffers, Bytes};
use super::document::{self, Document, Whole};
use crate::import::{ImportError, error::quoted};

#[derive(Clone, Copy, PartialEq)]
enum Number {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Number {
    fn from_code(code: Whole) -> Result<Self, ImportError> {
        Ok(match code.get() {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => {
                return Err(ImportError::invalid(format!(
                    "{other} is not a component type"
                )));
            }
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// Maps an integer type's range onto -1 to 1, or 0 to 1.
    fn normalise(self, value: f64) -> f64 {
        match self {
            Self::I8 => (value / f64::from(i8::MAX)).max(-1.0),
            Self::U8 => value / f64::from(u8::MAX),
            Self::I16 => (value / f64::from(i16::MAX)).max(-1.0),
            Self::U16 => value / f64::from(u16::MAX),
            Self::U32 | Self::F32 => value,
        }
    }
}

/// Elements of one number type, all of which lie within `bytes`.
struct Elements {
    bytes: Bytes,
    stride: usize,
    number: Number,
}

impl Elements {
    fn new(
        (view, stride): (Bytes, Option<Whole>),
        offset: Whole,
        count: Whole,
        number: Number,
        width: usize,
    ) -> Result<Self, ImportError> {
        let size = number.size() * width;
        let stride = stride.map_or(size, Whole::get);
        if stride < size {
            let message = format!("a stride of {stride} bytes cannot hold elements of {size}");
            return Err(ImportError::invalid(message));
        }
        let end = offset.wide() + count.wide().saturating_sub(1) * stride as u64 + size as u64;
        if end > view.len() as u64 {
            let (count, held) = (count.get(), view.len());
            let message = format!("{count} elements need {end} bytes, but the view has {held}");
            return Err(ImportError::invalid(message));
        }
        Ok(Self {
            bytes: view.skip(offset.get()),
            stride,
            number,
        })
    }

    fn read(&self, element: usize, component: usize) -> f64 {
        self.number
            .read(&self.bytes[element * self.stride + component * self.number.size()..])
    }
}

/// The elements that replace some of the dense ones.
struct Sparse {
    count: usize,
    indices: Elements,
    values: Elements,
}

impl Sparse {
    fn new(
        sparse: &document::Sparse,
        buffers: &Buffers,
        dense_count: usize,
        number: Number,
        width: usize,
    ) -> Result<Self, ImportError> {
        let index_number = Number::from_code(sparse.indices.component_type)?;
        if !matches!(index_number, Number::U8 | Number::U16 | Number::U32) {
            return Err(ImportError::invalid(
                "sparse indices must be unsigned integers",
            ));
        }
        let packed = |part: &document::SparsePart, number, width| {
            let (view, _) = buffers.view(part.buffer_view)?;
            Elements::new((view, None), part.byte_offset, sparse.count, number, width)
        };
        let indices = packed(&sparse.indices, index_number, 1)?;
        let values = packed(&sparse.values, number, width)?;
        let count = sparse.count.get();
        let in_order = (0..count)
            .map(|entry| indices.read(entry, 0))
            .chain([dense_count as f64]);
        if !in_order.is_sorted_by(|a, b| a < b) {
            let message = format!("sparse indices must increase and stay below {dense_count}");
            return Err(ImportError::invalid(message));
        }
        Ok(Self {
            count,
            indices,
            values,
        })
    }

    fn entry_of(&self, element: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match (self.indices.read(middle, 0) as usize).cmp(&element) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

pub(super) struct Accessor {
    /// At least 1.
    pub count: usize,
    number: Number,
    is_normalised: bool,
    /// The width of the stored elements, if each of their components counts as an element.
    split: Option<usize>,
    /// Without a view, every element that is not replaced is zero.
    dense: Option<Elements>,
    sparse: Option<Box<Sparse>>,
}

impl Accessor {
    /// For floats, or integers that stand for them. `width` is the number of components that an
    /// element must have: 1, 3, 4 or 16.
    pub(super) fn new(
        document: &Document,
        buffers: &Buffers,
        index: Whole,
        width: usize,
    ) -> Result<Self, ImportError> {
        Self::open(document, buffers, index, width, false)
    }

    /// For scalars or vectors, as one element for each component.
    pub(super) fn of_components(
        document: &Document,
        buffers: &Buffers,
        index: Whole,
    ) -> Result<Self, ImportError> {
        let shape = document.accessors.find(index, "accessor")?.shape.as_str();
        let width = (2..=4)
            .find(|width| shape == format!("VEC{width}"))
            .unwrap_or(1);
        let whole = Self::of_any_numbers(document, buffers, index, width)?;
        Ok(Self {
            count: whole.count * width,
            split: Some(width),
            ..whole
        })
    }

    /// As [`Self::new`], for a mesh or a pointer, whose integers may also be whole numbers.
    pub(super) fn of_any_numbers(
        document: &Document,
        buffers: &Buffers,
        index: Whole,
        width: usize,
    ) -> Result<Self, ImportError> {
        Self::open(document, buffers, index, width, true)
    }

    fn open(
        document: &Document,
        buffers: &Buffers,
        index: Whole,
        width: usize,
        allows_whole: bool,
    ) -> Result<Self, ImportError> {
        let source = document.accessors.find(index, "accessor")?;
        Self::checked(source, buffers, width, allows_whole)
            .map_err(|error| error.about(format_args!("accessor {}", index.get())))
    }

    fn checked(
        source: &document::Accessor,
        buffers: &Buffers,
        width: usize,
        allows_whole: bool,
    ) -> Result<Self, ImportError> {
        let shape = match width {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{width}"),
        };
        buffers.required.check(&source.extensions)?;
        if source.shape != shape {
            let message = format!(
                "its type is {}, where {shape} is needed",
                quoted(&source.shape)
            );
            return Err(ImportError::invalid(message));
        }
        let number = Number::from_code(source.component_type)?;
        let is_whole = number == Number::U32 || (number != Number::F32 && !source.normalized);
        if is_whole && !allows_whole {
            let message = "animation needs floats, or normalized integers of 8 or 16 bits";
            return Err(ImportError::invalid(message));
        }
        let count = source.count.get();
        if count == 0 {
            return Err(ImportError::invalid("it has no elements"));
        }
        let dense = source.buffer_view.map(|view| {
            Elements::new(
                buffers.view(view)?,
                source.byte_offset,
                source.count,
                number,
                width,
            )
        });
        let sparse = source.sparse.as_ref();
        let sparse = sparse.map(|sparse| Sparse::new(sparse, buffers, count, number, width));
        Ok(Self {
            count,
            number,
            is_normalised: !is_whole,
            split: None,
            dense: dense.transpose()?,
            sparse: sparse.transpose()?.map(Box::new),
        })
    }

    /// What a stored number stands for.
    pub(super) fn meaning(&self, stored: f64) -> f64 {
        if self.is_normalised {
            self.number.normalise(stored)
        } else {
            stored
        }
    }

    pub(super) fn holds_floats(&self) -> bool {
        self.number == Number::F32
    }

    pub(super) fn same_as<const N: usize>(&self, other: &Self) -> bool {
        self.count == other.count
            && (0..self.count).all(|at| self.get::<N>(at) == other.get::<N>(at))
    }

    /// `N` must be the width that the accessor was made with, and `element` below its count.
    pub(super) fn get<const N: usize>(&self, element: usize) -> [f64; N] {
        let (element, first) = self
            .split
            .map_or((element, 0), |width| (element / width, element % width));
        let sparse = self.sparse.as_ref();
        let replaced = sparse.and_then(|sparse| Some((&sparse.values, sparse.entry_of(element)?)));
        match replaced.or(self.dense.as_ref().map(|dense| (dense, element))) {
            Some((elements, at)) => {
                std::array::from_fn(|component| self.meaning(elements.read(at, first + component)))
            }
            None => [0.0; N],
        }
    }
}
