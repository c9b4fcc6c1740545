"""What the command says and does on broken and sound GPUs: test_command.py SUPERRES."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)


class Command(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.work = Path(folder.name)
        sample = [PROGRAM, "sample", cls.work / "burst", "--size", "128x96", "--frames", "3", "-q"]
        subprocess.run(sample, check=True)

    def setUp(self):
        self.output = self.work / "out" / self.id() / "picture.tif"
        self.output.parent.mkdir(parents=True)

    def superres(self, status, *arguments, **variables):
        environment = {k: v for k, v in os.environ.items() if k != "CUDA_VISIBLE_DEVICES"}
        done = subprocess.run(
            [PROGRAM, *arguments],
            env=environment | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        return done

    def merge(self, status, *options, **variables):
        arguments = [self.work / "burst", "-o", self.output, *options]
        return self.superres(status, *arguments, **variables).stderr

    def doctor(self, status, *options, **variables):
        return json.loads(self.superres(status, "doctor", "--json", *options, **variables).stdout)

    def test_cuda_exits_with_3_and_auto_carries_on(self):
        for variables, cause, remedy in [
            ({"FAKE_CUDA_FAIL": "cuInit:803"}, "does not match the kernel module", "reboot"),
            ({"FAKE_CUDA_FAIL": "cuModuleLoad:218"}, "could not compile", "the real cause"),
            ({"FAKE_CUDA_GPUS": "full"}, "is out of memory", "Close other programs"),
        ]:
            with self.subTest(cause):
                said = self.merge(3, "--backend", "cuda", **variables)
                self.assertIn(cause, said)
                self.assertIn(remedy, said.split("\n", 1)[1])
                self.assertEqual(list(self.output.parent.iterdir()), [])

                said = self.merge(0, **variables)
                self.assertRegex(said, f"Using the CPU: .*{cause}")
                self.assertNotIn(remedy, said)
                self.output.unlink()

    @unittest.skipIf(Path("/usr/lib/wsl/lib/libcuda.so.1").exists(), "WSL2 supplies a driver")
    def test_a_driver_that_does_not_load(self):
        (self.work / "libcuda.so.1").touch()
        said = self.merge(3, "--backend", "cuda", LD_LIBRARY_PATH=str(self.work))
        self.assertIn(f"no NVIDIA driver was found ({self.work}/libcuda.so.1: ", said)
        self.assertIn("/usr/lib/wsl/lib", said)

    def test_a_fault_spares_the_earlier_picture(self):
        self.assertIn("Fake Medium", self.merge(0, "--device", "1", FAKE_CUDA_GPUS="large,medium"))
        earlier = self.output.read_bytes()
        said = self.merge(3, FAKE_CUDA_FAIL="cuLaunchKernel:702:9")
        self.assertRegex(said, "display watchdog .*, during ")
        self.assertEqual(list(self.output.parent.iterdir()), [self.output])
        self.assertEqual(self.output.read_bytes(), earlier)

    def test_doctor_lists_and_tries_each_gpu(self):
        found = self.doctor(0, FAKE_CUDA_GPUS="kepler,large,laptop", CUDA_CACHE_DISABLE="1")
        self.assertEqual((found["version"], found["healthy"]), (1, True))
        self.assertEqual(found["ptx"], {"version": "6.0", "target": "sm_50"})
        self.assertEqual(found["driver"]["cuda"], "13.0")
        self.assertGreater(found["cpu"]["trial"]["psnr_scene"], 30)
        kepler, large, laptop = found["gpus"]
        self.assertEqual([gpu["usable"] for gpu in found["gpus"]], [False, True, True])
        self.assertIn("compute capability 3.0", kepler["problem"])
        self.assertEqual(large["cufft"]["version"], "12.0")
        self.assertIn("CUDA_CACHE_DISABLE", large["warnings"][0])
        self.assertIn("/nonexistent/lib64/libcufft.so.11: not found", laptop["cufft"]["sought"])
        self.assertEqual(laptop["trial"]["psnr_cpu"], 150)
        self.assertGreater(large["untiled"][0]["frames"], laptop["untiled"][0]["frames"])

    def test_doctor_is_content_without_a_gpu_unless_one_is_demanded(self):
        text = self.superres(0, "doctor", CUDA_VISIBLE_DEVICES="").stdout
        self.assertRegex(text, r"leaves no GPU visible.*\n +Unset it")
        self.assertIn("Ready to merge on the CPU", text)
        self.assertFalse(self.doctor(3, "--backend", "cuda", CUDA_VISIBLE_DEVICES="")["healthy"])

    def test_doctor_notices_a_gpu_that_goes_wrong_in_a_merge(self):
        for variables, problem in [
            ({"FAKE_CUDA_FAIL": "cuLaunchKernel:719:9"}, "the GPU faulted"),
            ({"FAKE_CUDA_QUIRK": "black-pictures"}, "gave a wrong picture"),
        ]:
            with self.subTest(problem):
                self.assertIn(problem, self.doctor(3, **variables)["gpus"][0]["problem"])


unittest.main()
