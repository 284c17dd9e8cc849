//! Finds the rows that a sheet hides, by hand or by a filter. The library that reads the cells does not report them.
//!
//! A workbook is a zip file of XML documents, called parts. Each part lists its links to others in a `.rels` file.

use std::collections::HashSet;
use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use salad_base::Result;
use zip::ZipArchive;

use super::damaged;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The numbers of the hidden rows, from 1, of the sheet at `place` in the workbook.
pub(super) fn rows(bytes: &[u8], place: usize) -> Result<HashSet<u64>> {
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(damaged)?;
    let is_workbook = |link: &BytesStart<'_>| attribute(link, "Type").ends_with("/officeDocument");
    let workbook = linked_part(&mut archive, "", is_workbook)?;
    let mut ids = Vec::new();
    for_each(&mut archive, &workbook, "sheet", |sheet| ids.push(attribute(sheet, "id")))?;
    let sheet = linked_part(&mut archive, &workbook, |link| Some(&attribute(link, "Id")) == ids.get(place))?;

    let mut hidden = HashSet::new();
    let mut number: u64 = 0;
    for_each(&mut archive, &sheet, "row", |row| {
        number = attribute(row, "r").parse().unwrap_or(number.saturating_add(1));
        if ["1", "true"].contains(&attribute(row, "hidden").as_str()) {
            hidden.insert(number);
        }
    })?;
    Ok(hidden)
}

/// Follows a link from the part at the path `from`, and returns the path of its target. `is_it` picks the link.
fn linked_part(archive: &mut Archive<'_>, from: &str, is_it: impl Fn(&BytesStart<'_>) -> bool) -> Result<String> {
    let (folder, name) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
    let mut target = String::new();
    for_each(archive, &format!("{folder}_rels/{name}.rels"), "Relationship", |link| {
        if is_it(link) {
            target = attribute(link, "Target");
        }
    })?;
    Ok(target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned))
}

/// Visits every XML element of this name in one part of the workbook.
fn for_each(archive: &mut Archive<'_>, part: &str, name: &str, mut visit: impl FnMut(&BytesStart<'_>)) -> Result<()> {
    // The paths of parts match in any letter case, and some programs write them with backslashes.
    let is_part = |own: &str| own.replace('\\', "/").eq_ignore_ascii_case(part);
    let index = archive.file_names().position(|own| own.is_ok_and(|own| is_part(&own))).unwrap_or(usize::MAX);
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_index(index).map_err(damaged)?));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == name => visit(&element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

/// The value of an attribute in any namespace, or an empty text if the element lacks it.
fn attribute(element: &BytesStart<'_>, name: &str) -> String {
    let found = element.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name);
    found.map(|attribute| attribute.value.into_owned()).unwrap_or_default()
}
