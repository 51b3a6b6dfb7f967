"""--state: what a later run has of a script's variables."""

import shutil

from harness import chain, node
from resuming import READ, Resuming


class ScriptTest(Resuming):
    def script(self, lua: str, status: int = 0) -> tuple[str, str]:
        script = node("mine", "script", options={"lua": lua, "fields": ["said"]})
        out, errors = self.resume(chain(READ, script), status=status)
        return out.strip(), errors

    def assert_unbroken(self, lua: str, expected: str) -> None:
        """After two more lines, each in a run of its own."""
        for more in "", "c\n", "a\n":
            self.add(more)
            said = self.script(lua)
        self.assertEqual(said, (expected, ""))

    def test_plain_values_keep_their_kinds(self) -> None:
        lua = """
            local n, last, gone = 0, nil, {1}
            whole, seen, dropped = 0.0, {}, true
            function process(t)
              n, whole, seen[t.line] = n + 1, whole + 1, (seen[t.line] or 0) + 1
              if n == 1 then
                last, gone[1], dropped = {[1.5] = math.mininteger, [false] = "\\0\\xff", 1 / 0}, nil, nil
              end
            end
            function finish()
              local all = {n, whole, seen.a, last[1.5], #last[false], last[1], #gone, type(dropped)}
              emit(table.concat(all, " "))
            end"""
        self.assert_unbroken(lua, "5 5.0 3 -9223372036854775808 2 inf 0 nil")

    def test_what_is_shared_stays_shared(self) -> None:
        lua = """
            local function counter() local n = 0; return function() n = n + 1; return n end end
            local ones, twos, n, ring = counter(), counter(), 100, {}
            local function add() n = n + 1 end
            function process(t)
              ones(); twos(); twos(); add()
              if not alias then alias = ring; ring.next = {next = ring}; ring[ring.next] = "key" end
            end
            function finish()
              local same = alias == ring and ring.next.next == ring
              emit(table.concat({ones(), twos(), n, tostring(same), ring[ring.next]}, " "))
            end"""
        self.assert_unbroken(lua, "6 11 105 true key")

    def test_objects_keep_their_methods_at_any_depth(self) -> None:
        lua = """
            local Tally = {}
            Tally.__index = Tally
            function Tally:add() self.n = self.n + 1 end
            local tallies, deep, pick = {}, nil, math.min
            function process(t)
              tallies[t.line] = tallies[t.line] or setmetatable({n = 0}, Tally)
              tallies[t.line]:add()
              if not deep then for i = 1, 50000 do deep = {deep} end pick = math.max end
            end
            function finish()
              local depth = 0
              while deep do deep, depth = deep[1], depth + 1 end
              emit(tallies.a.n .. " " .. pick(depth, 1) .. " " .. tostring(getmetatable(tallies.b) == Tally))
            end"""
        self.assert_unbroken(lua, "3 50000 true")

    def test_the_top_level_emits_once_and_random_numbers_go_on(self) -> None:
        lua = 'emit("start") function process(t) emit(math.random(0)) end'
        first = self.script(lua)[0].split()
        self.add("c\n")
        second = self.script(lua)[0].split()
        shutil.rmtree(self.state)
        self.assertEqual(first + second, self.script(lua)[0].split())

    def test_changed_code_gets_the_saved_variables_but_keeps_its_constants(self) -> None:
        self.script("""
            local step, limits, n, old = 1, {most = 5, used = 0}, 0, 0
            function process(t) n, old, limits.used = n + step, old + 1, limits.used + 1 end""")
        self.add("c\n")
        said, errors = self.script("""
            local step, limits, n = 10, {most = 7, used = 0}, 0
            local function add() n, limits.used = n + step, limits.used + 1 end
            function process(t) add() end
            function finish() emit(n .. " " .. limits.used .. " " .. limits.most) end""")
        self.assertEqual(said, "13 4 7")
        self.assertIn('no longer has the local "old"', errors)

    def test_a_saved_function_that_the_code_lacks_is_refused(self) -> None:
        self.script("function mode() end function process(t) chosen = mode end")
        self.assertIn("a function that its code no longer has", self.script("function process(t) end", 1)[1])

    def test_what_cannot_be_saved_is_named(self) -> None:
        for lua, name in [
            ("local job = coroutine.create(print) function process(t) return job end", "job"),
            ('words = ("a b"):gmatch("%a") function process(t) end', "words"),
            ("local later = {} function process(t) later[t.line] = {function() end} end", "later"),
        ]:
            with self.subTest(name):
                self.assertIn(f'cannot save the variable "{name}" of "mine"', self.script(lua, 1)[1])

    def test_a_changed_grouping_is_refused(self) -> None:
        topology = chain(READ, node("mine", "script", options={"lua": "function process(t) last = t end"}))
        self.resume(topology)
        topology["streams"][0]["grouping"] = {"type": "fields", "args": ["line"]}
        self.assertIn("the grouping of input 1", self.resume(topology, status=2)[1])
