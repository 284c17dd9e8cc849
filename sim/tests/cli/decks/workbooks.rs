//! XLSX workbooks.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{FilterCondition, FilterCriteria, Format, Formula, Workbook};

use super::{FIXTURES, last_food, names, notices};
use crate::Sandbox;
use crate::bad_input::assert_refused;

fn workbook(sheets: &[(&str, Option<f64>)]) -> Workbook {
    let mut book = Workbook::new();
    for &(name, last) in sheets {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write(0, 0, "Protein, fibre, carbs and calories").unwrap();
        let Some(last) = last else { continue };
        sheet.write_row(2, 1, ["Food", "Calories", "Protein", "Carbs", "Fibre"]).unwrap();
        for row in 3..9 {
            sheet.write(row, 1, format!("f{row}")).unwrap().write_row(row, 2, [1.234, 2.0, 3.0]).unwrap();
            sheet.write(row, 5, last.to_string().replace('.', ",")).unwrap();
        }
    }
    book
}

#[test]
fn workbooks_and_their_sheets() {
    let sandbox = Sandbox::new();
    workbook(&[("Notes", None), ("Foods", Some(4.5))]).save(sandbox.path("one.xlsx")).unwrap();
    assert_eq!(last_food(&sandbox, "deck one.xlsx").1, [1.234, 2.0, 3.0, 4.5]);
    workbook(&[("Raw", Some(1.0)), ("Cooked", Some(7.0))]).save(sandbox.path("two.xlsx")).unwrap();
    assert_refused(&sandbox, "deck two.xlsx", "\"Raw\", \"Cooked\" could each be the table; choose one with --sheet");
    assert_refused(&sandbox, "deck two.xlsx --sheet Coked", "did you mean \"Cooked\"");
    assert_eq!(last_food(&sandbox, "deck two.xlsx --sheet cooked").1[3], 7.0);

    // A far cell must not make the reader lay out the whole sheet.
    let mut far = workbook(&[("Foods", Some(1.0))]);
    far.worksheet_from_index(0).unwrap().write(1_048_575, 900, "x").unwrap();
    far.save(sandbox.path("far.xlsx")).unwrap();
    assert_eq!(sandbox.summary("deck far.xlsx")["left_out"][0]["row"], 1_048_576);
}

#[test]
fn a_small_workbook_that_unpacks_to_a_huge_one_is_refused() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("part", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&vec![b' '; 8 << 20]).unwrap();
    (0..40).for_each(|copy| zip.deep_copy_file("part", &format!("xl/{copy}.xml")).unwrap());
    let sandbox = Sandbox::new();
    let bytes = zip.finish().unwrap().into_inner();
    assert!(bytes.len() < 1 << 20);
    sandbox.write("bomb.xlsx", bytes);
    assert_refused(&sandbox, "deck bomb.xlsx", "unpacks to over 256 MB");
}

#[test]
fn a_workbook_with_an_unusual_compression_is_refused_by_every_build() {
    const BZIP2: u8 = 12;
    let mut bytes = workbook(&[("Foods", Some(1.0))]).save_to_buffer().unwrap();
    // The method is at these offsets in the first part's own header, and in its entry in the zip file's directory.
    let entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[8] = BZIP2;
    bytes[entry + 10] = BZIP2;
    let sandbox = Sandbox::new();
    sandbox.write("bzip2.xlsx", bytes);
    assert_refused(&sandbox, "deck bzip2.xlsx", "compressed in a way that XLSX does not allow");
}

#[test]
fn a_percentage_is_what_its_cell_shows() {
    let reading = Sandbox::new().summary(&format!("deck {FIXTURES}/percent-cells.xlsx"));
    assert_eq!([1, 3].map(|food| reading["foods"][food]["protein"].as_f64()), [Some(2.1), Some(4.1)]);
}

#[test]
fn a_unit_in_a_number_format_counts() {
    let sandbox = Sandbox::new();
    let mut book = workbook(&[("Foods", Some(1.0))]);
    let sheet = book.worksheet_from_index(0).unwrap();
    let cells = [(418.4, "0\" kJ\""), (2500.0, "#,##0\\ \\m\\g"), (3.5, "0.0 g"), (4.0, "0\" spoons\"")];
    for (column, (value, format)) in (2..).zip(cells) {
        sheet.write_with_format(8, column, value, &Format::new().set_num_format(format)).unwrap();
    }
    book.save(sandbox.path("units.xlsx")).unwrap();
    assert_eq!(last_food(&sandbox, "deck units.xlsx").1, [418.4 / 4.184, 2.5, 3.5, 4.0]);
    assert!(notices(&sandbox, "units.xlsx").contains("shows \"spoons\""));
}

#[test]
fn formulas_must_have_been_calculated() {
    let sandbox = Sandbox::new();
    assert_refused(&sandbox, &format!("deck {FIXTURES}/formulas-never-calculated.xlsx"), "recalculate it and save it");
    let save = |columns: &[(u16, &str)], rows: std::ops::Range<u32>| {
        let mut book = workbook(&[("Foods", Some(1.0))]);
        let sheet = book.worksheet_from_index(0).unwrap();
        for (row, &(column, result)) in itertools::iproduct!(rows, columns) {
            sheet.write(row, column, Formula::new("=D4*4").set_result(result)).unwrap();
        }
        book.save(sandbox.path("book.xlsx")).unwrap();
    };
    save(&[(5, "0")], 3..9);
    assert_refused(&sandbox, "deck book.xlsx", "column 6 \"Fibre\" were never calculated");
    save(&[(2, "8"), (5, "0")], 3..9);
    assert_eq!(last_food(&sandbox, "deck book.xlsx").1, [8.0, 2.0, 3.0, 0.0]);
    save(&[(7, "0")], 3..9);
    assert_eq!(names(&sandbox, "deck book.xlsx").len(), 6);
    save(&[(5, "0")], 8..9);
    assert!(notices(&sandbox, "book.xlsx").contains("all give 0 or nothing"));
}

#[test]
fn hidden_sheets_are_no_candidates() {
    let sandbox = Sandbox::new();
    let mut book = workbook(&[("Foods", Some(1.0)), ("Old", Some(7.0))]);
    book.worksheet_from_index(1).unwrap().set_hidden(true);
    book.save(sandbox.path("book.xlsx")).unwrap();
    assert_eq!(last_food(&sandbox, "deck book.xlsx").1[3], 1.0);
    assert_eq!(last_food(&sandbox, "deck book.xlsx --sheet Old").1[3], 7.0);
}

#[test]
fn what_a_sheet_does_not_show_is_left_out() {
    let sandbox = Sandbox::new();
    let mut book = workbook(&[("Notes", None), ("Foods", Some(1.0))]);
    book.worksheet_from_index(0).unwrap().set_row_hidden(3).unwrap();
    let sheet = book.worksheet_from_index(1).unwrap();
    for (row, name) in [(9, "Hidden"), (10, "Filtered"), (11, "Unmeasured"), (12, "Dash")] {
        sheet.write(row, 1, name).unwrap().write_row(row, 2, [9.0, 1.0, 1.0, 0.0]).unwrap();
    }
    for (row, format) in [(11, "0.0;-0.0;\"n/a\""), (12, "0.0;-0.0;\"-\"")] {
        sheet.write_with_format(row, 5, 0.0, &Format::new().set_num_format(format)).unwrap();
    }
    sheet.set_row_hidden(9).unwrap().autofilter(2, 1, 12, 5).unwrap();
    sheet.filter_column(1, &FilterCondition::new().add_custom_filter(FilterCriteria::NotEqualTo, "Filtered")).unwrap();
    book.save(sandbox.path("book.xlsx")).unwrap();
    assert_eq!(names(&sandbox, "deck book.xlsx"), ["f3", "f4", "f5", "f6", "f7", "f8", "Dash"]);
    let told = notices(&sandbox, "book.xlsx");
    assert!(
        told.matches("hides or filters it").count() == 2 && told.contains("\"Unmeasured\" (it has no fiber)"),
        "{told}"
    );
    assert_eq!(names(&sandbox, &format!("deck {FIXTURES}/hidden-rows.xlsx")).len(), 6);
}

#[test]
fn a_sheet_that_is_too_wide_is_named() {
    let sandbox = Sandbox::new();
    let mut book = workbook(&[("Notes", None), ("Foods", Some(1.0))]);
    book.worksheet_from_index(1).unwrap().write(2, 1000, "x").unwrap();
    book.save(sandbox.path("book.xlsx")).unwrap();
    assert_refused(&sandbox, "deck book.xlsx", "sheet \"Foods\": row 3 has over 1,000 columns");
}
