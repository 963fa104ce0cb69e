//! Tells a text file's encoding, as Firefox does. Python's detectors are slow to import.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use pyo3::prelude::*;

/// The encoding of a file that starts with these bytes. ASCII is taken for UTF-8.
#[pyfunction]
fn text_encoding(start: &[u8]) -> &'static str {
    if let Some((marked, _)) = Encoding::for_bom(start) {
        return marked.name();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(start, false);
    // A Western country's domain makes Windows-1252 the guess where the text says little.
    detector.guess(Some(b"uk"), Utf8Detection::Allow).name()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(text_encoding, module)?)
}
