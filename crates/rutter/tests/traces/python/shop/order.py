import json


def place(stock, text):
    return json.loads(text, object_hook=lambda line: stock.reserve(line["item"], line["wanted"]))
