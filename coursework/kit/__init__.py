"""The lecturer's kit: slides, a worksheet and a solutions notebook, all made from each lesson."""
