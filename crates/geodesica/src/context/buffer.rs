//! Large arrays, on huge pages where the system has them.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::error::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// A zeroed array. Touching fresh memory in small pages can cost more than the work that fills it.
pub(crate) enum Buffer<T> {
    Heap(Vec<T>),
    Mapped(MmapMut, Range<usize>),
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Buffer::Heap(Vec::new())
    }
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        Self::mapped_from(HUGE_PAGE / 2, len)
    }

    /// For one of many that follow each other. The allocator can use its memory again, unless it is large.
    pub fn brief(len: usize) -> Result<Self> {
        Self::mapped_from(8 * HUGE_PAGE, len)
    }

    fn mapped_from(least: usize, len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes < least {
            return Ok(Buffer::Heap(vec![T::zeroed(); len]));
        }
        let map = MmapMut::map_anon(bytes.saturating_add(2 * HUGE_PAGE))
            .map_err(|_| Error::OutOfMemory { bytes })?;
        // Only advice: without huge pages the memory works the same.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Buffer::Mapped(map, start..start + bytes))
    }

    pub fn copy_of(values: &[T]) -> Result<Self> {
        let mut buffer = Self::zeroed(values.len())?;
        buffer.copy_from_slice(values);
        Ok(buffer)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Buffer::Heap(values) => values,
            Buffer::Mapped(map, used) => bytemuck::cast_slice(&map[used.clone()]),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Buffer::Heap(values) => values,
            Buffer::Mapped(map, used) => bytemuck::cast_slice_mut(&mut map[used.clone()]),
        }
    }
}
