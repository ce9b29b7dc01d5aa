from curator.sources.spreadsheet import read_csv


def test_read_csv_gives_rows_with_iso_dates():
    rows = read_csv("text;date;tags\nUse cents.;25.11.2020\n", {}, "a.csv")
    assert rows == [{"text": "Use cents.", "date": "2020-11-25T00:00:00", "tags": ""}]
