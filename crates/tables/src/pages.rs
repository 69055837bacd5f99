//! Large buffers. Touching small pages for the first time takes longer than parsing what fills them.

use crate::Problem;

/// An empty vector with room for a whole file's worth, unless the system refuses it.
pub fn reserve<T>(count: usize) -> Result<Vec<T>, Problem> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(count).map_err(|cause| Problem::Unreadable(cause.into()))?;
    Ok(huge(buffer))
}

/// Asks for huge pages behind a vector that has not been written to yet.
pub fn huge<T>(mut buffer: Vec<T>) -> Vec<T> {
    advise(buffer.as_mut_ptr().cast(), buffer.capacity() * size_of::<T>());
    buffer
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the standard library has no way to give this hint")]
fn advise(start: *mut u8, bytes: usize) {
    const PAGE: usize = 2 << 20;
    let skip = start.addr().next_multiple_of(PAGE) - start.addr();
    if bytes >= skip + PAGE {
        // SAFETY: the range lies inside the caller's allocation, and this advice changes no contents.
        unsafe {
            libc::madvise(start.wrapping_add(skip).cast(), (bytes - skip) / PAGE * PAGE, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *mut u8, _: usize) {}
