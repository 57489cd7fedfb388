"""The Excel workbook of a project's results."""
