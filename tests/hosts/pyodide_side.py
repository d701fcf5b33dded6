"""Runs in Pyodide, in xlwings Lite's place, and calls main.py as its documentation describes.

No registry has scipy for Pyodide, so each scipy.special call goes back to the test's own scipy.
"""

import inspect
import pickle
import pipes
import sys
import types

from pyodide.ffi import to_js


def send(*message):
    data = pickle.dumps(message)
    pipes.write(to_js(len(data).to_bytes(4) + data))


def receive():
    return pickle.loads(pipes.read(int.from_bytes(pipes.read(4).to_bytes())).to_bytes())


def special(name):
    if name.startswith("__"):
        raise AttributeError(name)

    def call(*arguments, **options):
        send("special", name, arguments, options)
        result = receive()
        if "out" in options:
            options["out"][...] = result
        return result

    return call


def func(function):
    function.is_formula = True
    return function


def arg(name, *, ndim, err_to_str, doc):
    assert (ndim, err_to_str) == (2, True)
    assert 0 < len(doc) <= 255

    def decorate(function):
        assert name in inspect.signature(function).parameters
        return function

    return decorate


def module(name, **members):
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name]).update(members)
    return sys.modules[name]


def answer(function, arguments):
    assert function.is_formula
    try:
        return function(*arguments), ""
    except Exception as failure:  # Excel shows the message beside the cell
        return [["#VALUE!"]], f"{type(failure).__name__}: {failure}"


module("xlwings", func=func, arg=arg, script=lambda function: function, Book=object)
module("scipy", special=module("scipy.special", __getattr__=special))
main = {}
exec(receive(), main)
while True:
    name, arguments = receive()
    send("answer", *answer(main[name], arguments))
