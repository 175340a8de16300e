"""Remake report.png from real labels of the news stories that come with gensim.

Needs the dev extra and Chromium on PATH. Run: python docs/make_screenshot.py
"""

import shutil
import tempfile
from pathlib import Path

from gensim.test.utils import datapath
from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from topiclabel_plugins import label_topics, report

texts = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
words = TfidfVectorizer(stop_words="english", min_df=3, max_df=0.3)
model = make_pipeline(words, NMF(10, random_state=0, max_iter=500)).fit(texts)
labels = label_topics(model, texts, quotes=False)

target = Path(__file__).with_name("report.png")
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1100, "height": 1200}, device_scale_factor=1.5)
    page.goto(report(labels, Path(folder, "topics.html")).as_uri())
    page.locator("summary").nth(2).click()
    page.mouse.move(0, 0)
    topics = page.locator("#topics").bounding_box()
    bottom = topics["y"] + topics["height"] + 28
    page.screenshot(path=target, clip={"x": 0, "y": 0, "width": 1100, "height": bottom})

# A palette makes the file a fraction of the size.
Image.open(target).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(
    target, optimize=True
)
print(f"Wrote {target}")
