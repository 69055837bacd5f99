//! The sizes past which a file is refused.

use crate::Problem;

/// A size that is limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The bytes of a file, or of the text in its cells.
    Bytes,
    /// The bytes that a workbook unpacks to.
    UnpackedBytes,
    /// Unpacked bytes per packed byte, in a workbook that unpacks to over 100 MB.
    PackingRatio,
    /// The cells of a table or workbook. An array is limited by its bytes alone.
    Cells,
}

impl Limit {
    /// The largest size that is read.
    pub const fn most(self) -> u64 {
        match self {
            Self::Bytes => 16_000_000_000,
            Self::UnpackedBytes => 2_000_000_000,
            // Sheets of real data pack 5 to 30 times.
            Self::PackingRatio => 200,
            Self::Cells => 1_000_000_000,
        }
    }

    pub(crate) fn check(self, size: u64) -> Result<(), Problem> {
        if size > self.most() { Err(Problem::TooLarge(self)) } else { Ok(()) }
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let most = self.most();
        match self {
            Self::Bytes => write!(f, "it holds over {} GB", most / 1_000_000_000),
            Self::UnpackedBytes => write!(f, "it unpacks to over {} GB", most / 1_000_000_000),
            Self::PackingRatio => write!(f, "it unpacks to over {most} times its size"),
            Self::Cells => write!(f, "it has over {} million cells", most / 1_000_000),
        }
    }
}
