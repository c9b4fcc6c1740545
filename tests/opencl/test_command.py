"""What the command says and does under OpenCL: test_command.py SUPERRES CLASS."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tifffile

PROGRAM = sys.argv.pop(1)
MANUAL = (Path(__file__).parents[2] / "docs/troubleshooting.md").read_text()
COMPILING = "Compiling the kernels"


class Command(unittest.TestCase):
    environment = {}

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = Path(folder.name)
        cls.burst = cls.root / "burst"
        sample = [PROGRAM, "sample", cls.burst, "--size", "96x64", "--frames", "3", "-q"]
        subprocess.run(sample, check=True)

    def setUp(self):
        self.work = Path(tempfile.mkdtemp(dir=self.root))
        self.output = self.work / "picture.tif"

    def superres(self, status, *arguments, **variables):
        environment = os.environ | self.environment | variables
        done = subprocess.run(
            [PROGRAM, *arguments], env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        return done

    def merge(self, status, *options, **variables):
        self.output.unlink(missing_ok=True)
        said = self.superres(status, self.burst, "-o", self.output, *options, **variables).stderr
        self.assertEqual(self.output.exists(), status == 0)
        return said

    def picture(self, backend):
        self.merge(0, "--backend", backend)
        return tifffile.imread(self.output) / 65535

    def doctor(self, status, *options, **variables):
        return json.loads(self.superres(status, "doctor", "--json", *options, **variables).stdout)


class Real(Command):
    def test_the_picture_is_the_cpus(self):
        if not self.doctor(0, CUDA_VISIBLE_DEVICES="")["opencl"]["devices"]:
            os._exit(77)
        gap = self.picture("opencl") - self.picture("cpu")
        self.assertLess(np.mean(gap**2), 1e-6)


class Fake(Command):
    def setUp(self):
        super().setUp()
        self.log = self.work / "programs"
        self.environment = {
            "XDG_CACHE_HOME": str(self.work),
            "FAKE_CL_LOG": str(self.log),
            "CUDA_VISIBLE_DEVICES": "",
        }

    def programs_made(self):
        """Since the last call."""
        made = self.log.read_text().split() if self.log.exists() else []
        self.log.unlink(missing_ok=True)
        return made

    def refuses(self, cause, remedy, *options, **variables):
        said = self.merge(3, "--backend", "opencl", *options, **variables)
        first, rest = said[said.index("superres: ") :].split("\n", 1)
        self.assertIn(cause, first)
        self.assertIn(remedy, rest)
        self.assertIn(cause, MANUAL)
        return said

    def test_each_failure_to_start_has_its_cause_and_remedy_and_auto_carries_on(self):
        (self.work / "libOpenCL.so.1").touch()
        for variables, cause, remedy in [
            ({"LD_LIBRARY_PATH": str(self.work)}, "no OpenCL loader was found", "ocl-icd"),
            ({"FAKE_CL_DEVICES": "none"}, "no OpenCL driver is installed", "intel-opencl-icd"),
            ({"FAKE_CL_DEVICES": ""}, "no OpenCL driver has a device", "/dev/dri"),
            ({"FAKE_CL_DEVICES": "old"}, "and 1.2 is needed", "Update the graphics driver"),
            ({"FAKE_CL_DEVICES": "narrow"}, "KiB of local memory", "another --device"),
            ({"FAKE_CL_DEVICES": "small"}, "has too little memory", "--backend cpu"),
            ({"FAKE_CL_FAIL": "clCreateContext:-2"}, "is busy or unavailable", "Wait"),
            ({"FAKE_CL_FAIL": "clCreateBuffer:-4:2"}, "ran out of memory", "Close other"),
            ({"FAKE_CL_FAIL": "clCreateKernel:-46:7"}, "was refused a call", "Update"),
            ({"FAKE_CL_QUIRK": "few-threads"}, "threads", "Update"),
            ({"FAKE_CL_FAIL": "clBuildProgram:-11"}, "could not compile", "the real cause"),
        ]:
            with self.subTest(cause):
                machine = variables | {"FAKE_CL_DRIVER": cause}
                self.assertNotIn("harmless", self.refuses(cause, remedy, **machine))
                said = self.merge(0, "--quality", "fast", **machine)
                self.assertRegex(said, f"Using the CPU: .*; .*{cause}")
                self.assertNotIn(remedy, said)

    def test_auto_takes_cuda_then_a_card_then_an_integrated_gpu_and_never_a_processor(self):
        everything = "processor,integrated,old,card"
        said = self.merge(0, FAKE_CL_DEVICES=everything, CUDA_VISIBLE_DEVICES="0")
        self.assertIn("CUDA on", said)
        self.assertEqual(self.programs_made(), [])
        said = self.merge(0, FAKE_CL_DEVICES=everything)
        self.assertRegex(said, r"(?s)Using card: the driver of old .*OpenCL on card")
        said = self.merge(0, CUDA_VISIBLE_DEVICES="0", FAKE_CUDA_GPUS="kepler")
        self.assertRegex(said, r"(?s)Using OpenCL: .* is too old.*OpenCL on card")
        self.assertIn("OpenCL on integrated", self.merge(0, FAKE_CL_DEVICES="processor,integrated"))
        self.assertRegex(self.merge(0, FAKE_CL_DEVICES="processor"), "CPU: .*OpenCL has no GPU")
        said = self.merge(0, "--backend", "opencl", "--device", "0", FAKE_CL_DEVICES=everything)
        self.assertIn("OpenCL on processor", said)
        self.refuses("there is no OpenCL device", "0: card", "--device", "1")

    def test_the_program_is_compiled_once_for_each_driver(self):
        self.assertIn(COMPILING, self.merge(0))
        self.assertNotIn(COMPILING, self.merge(0))
        self.assertIn(COMPILING, self.merge(0, FAKE_CL_DRIVER="2.0"))
        self.assertEqual(self.programs_made(), ["source", "binary", "source"])
        self.assertEqual(len(list(self.work.glob("superres/*"))), 1)
        self.assertIn(
            COMPILING, self.merge(0, FAKE_CL_DRIVER="2.0", FAKE_CL_QUIRK="refuses-binaries")
        )
        np.testing.assert_array_equal(self.picture("opencl"), self.picture("cpu"))

    def test_a_damaged_cache_is_rebuilt(self):
        self.merge(0)
        (cache,) = self.work.glob("superres/*")
        sound = cache.read_bytes()
        self.assertEqual(sound[:4], (1).to_bytes(4, "little"))
        for damaged in sound[:100], sound[:-3], sound[:-3] + b"???", b"\2" + sound[1:]:
            cache.write_bytes(damaged)
            self.assertIn(COMPILING, self.merge(0, "--quality", "fast"))
            self.assertEqual(cache.read_bytes(), sound)

    def test_without_a_cache_it_works_and_warns(self):
        (self.work / "superres").touch()
        self.assertRegex(self.merge(0), r"(?s)compiled and tried at every start.*OpenCL on card")

    def test_a_wrong_picture_is_remembered_until_the_driver_changes_or_it_is_asked_for(self):
        """The fake leaves out the network's correction, which few would notice."""
        for _ in range(2):
            said = self.merge(0, FAKE_CL_QUIRK="wrong-pictures")
            self.assertRegex(said, "Using the CPU: .*card gave a wrong picture")
        self.assertEqual(self.programs_made(), ["source"])
        self.refuses("gave a wrong picture", "--backend cpu", FAKE_CL_QUIRK="wrong-pictures")
        self.assertIn("Using the CPU", self.merge(0))
        self.assertTrue(self.doctor(0)["opencl"]["devices"][0]["usable"])
        self.assertIn("OpenCL on card", self.merge(0))

    def test_a_driver_that_crashes_is_given_up(self):
        for status in 99, 99, 0:
            said = self.merge(status, FAKE_CL_FAIL="clBuildProgram:0")
        self.assertRegex(said, "Using the CPU: .*crashed or was stopped")

    def test_a_fault_in_a_merge_names_its_stage(self):
        self.merge(0)
        for failure in "clEnqueueNDRangeKernel:-5:20", "clWaitForEvents:-14:5":
            said = self.refuses("faulted or was reset", "run again", FAKE_CL_FAIL=failure)
            self.assertRegex(said, r"during \w")
        self.assertIn("OpenCL on card", self.merge(0, FAKE_CL_FAIL="clEnqueueMapBuffer:-12"))

    def test_doctor_lists_all_devices_and_tries_those_that_a_merge_could_take(self):
        found = self.doctor(0, FAKE_CL_DEVICES="processor,old,card")["opencl"]
        self.assertEqual([device["usable"] for device in found["devices"]], [None, False, True])
        self.assertIn("OpenCL C 1.1", found["devices"][1]["problem"])
        card = found["devices"][2]
        self.assertEqual((card["trial"]["psnr_cpu"], card["warnings"]), (150, []))
        self.assertLess(card["budget_bytes"], 2e9)
        text = self.superres(3, "doctor", "--backend", "opencl", FAKE_CL_DEVICES="none").stdout
        self.assertRegex(text, r"no OpenCL driver is installed\n +Install")

    def test_bench_measures_it(self):
        job = "bench", self.burst, "--times-only", "--repeats", "1", "--json"
        results = json.loads(self.superres(0, *job).stdout)["results"]
        self.assertEqual([result["backend"] for result in results], ["opencl", "cpu"])


unittest.main()
