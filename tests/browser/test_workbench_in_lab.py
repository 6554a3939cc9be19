"""The workbench in JupyterLab: upload, move k, export, and interrupt."""

from playwright.sync_api import expect

from course_lib import data, read_table

OPEN = "from course_lib import workbench\nbench = workbench()"


def upload(lab, cell, name, content):
    with lab.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_upload_move_k_and_export(lab):
    survey = data.households(90, separation=1)[0].rename(columns={"income": "<b>收入</b> $x$"})
    lab.open_cells(OPEN)
    lab.run_all()
    cell = lab.cell("workbench()")
    upload(lab, cell, "survey.csv", survey.to_csv(index=False, sep=";", decimal=",").encode("gbk"))
    expect(cell).to_contain_text("Evidence of clusters.")
    expect(cell.get_by_alt_text("among those of structureless tables")).to_be_visible()
    expect(cell).not_to_contain_text("javascript error")
    expect(cell.get_by_role("table")).to_contain_text("<b>收入</b> $x$")

    picture = cell.locator("img.widget-image").first
    before = picture.get_attribute("src")
    cell.get_by_role("slider").press("ArrowRight")
    expect(cell).to_contain_text("4 clusters of 90 rows")
    expect(picture).not_to_have_attribute("src", before)

    upload(lab, cell, "empty.csv", b"\n")
    expect(cell).to_contain_text("empty.csv was not loaded. The file is empty")
    cell.get_by_role("button", name="Export").click()
    expect(cell).to_contain_text("Saved 90 rows, in 4 clusters")
    saved = read_table(lab.server.folder / "survey_clusters.xlsx")
    assert list(saved) == [*survey, "cluster"]
    assert saved["cluster"].nunique() == 4


def test_long_work_can_be_interrupted_and_the_kernel_lives(lab):
    lab.open_cells(OPEN)
    lab.run_all()
    cell = lab.cell("workbench()")
    cell.get_by_role("button", name="Test against structureless data").click()
    expect(cell).to_contain_text("Clustering structureless table")
    lab.command("notebook:interrupt-kernel")
    expect(cell).to_contain_text("Interrupted.")
    cell.get_by_role("slider").press("ArrowRight")
    expect(cell).to_contain_text("4 clusters of 342 rows")
